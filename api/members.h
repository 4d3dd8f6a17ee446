// A body's members, and their values as clients really write them.
#pragma once

#include "exchange.h"

// Parses the body into the exchange, and checks its names against the route's.
Problem members_read(Exchange *exchange);

// The member with that name, in any letter case. NULL if it is absent or null.
cJSON *member(const Exchange *exchange, const char *name);
// A whole number from 0 to INT32_MAX, as a number or a string of digits; -1 for all else.
int32_t member_number(cJSON *value);
// A string without the spaces round it; "" for all else.
const char *member_text(cJSON *value);
