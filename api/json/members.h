// A body's members, and their values as clients really write them.
#pragma once

#include "../../src/http/request.h"

#include "bridge/problem.h"

#include <cjson/cJSON.h>
#include <stdint.h>

typedef struct {
    cJSON *values[MEMBER_COUNT]; // NULL for a member that is absent or null
    const char *culprit;         // the name that members_read refused, if it was a name
    cJSON *object;               // owns both; the caller deletes it
} Members;

// Parses the body and checks its names against the set `allowed`.
Problem members_read(Members *members, Request *request, unsigned allowed);

// A whole number from 0 to INT32_MAX, as a number or a string of digits; -1 for all else.
int32_t member_number(cJSON *value);
// A string without the spaces round it; "" for all else.
const char *member_text(cJSON *value);
