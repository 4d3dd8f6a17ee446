// The route table, which gives dispatch, the 405 and its Allow, the list in a 404, and the names in
// logs and metrics.
#pragma once

#include "exchange.h"

#include <stdio.h>

Match routes_match(const char *path);
// Returns the matched path's row for that method, or NULL.
const Route *routes_find(const Match *match, const char *method);

// Routes are numbered from 1 to this.
size_t routes_count(void);
const Route *routes_row(size_t number);
// Returns the pattern of the route with that number, or "unmatched" for 0.
const char *routes_name(size_t number);

// Adds the Allow header, and returns its value.
const char *routes_add_allow(const Match *match, Reply *reply);
// Writes the routes that a player needs, on one line.
void routes_list(FILE *out, Spelling spelling);
