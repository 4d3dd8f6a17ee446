// The route table, which gives dispatch, the 405 and its Allow, the list in a 404, and the names in
// logs and metrics. Each group of routes is a file of its own.
#pragma once

#include "exchange.h"

#include <stdio.h>

extern const Route game_routes[], watching_routes[], service_routes[], file_routes[];

Match routes_match(const char *path);
// The row for that method, or NULL.
const Route *routes_find(const Match *match, const char *method);
// The pattern, or "unmatched".
const char *routes_name(const Match *match);
// Adds the Allow header, and returns its value.
const char *routes_allow(const Match *match, Reply *reply);
// Writes the routes that a player needs, on one line.
void routes_list(FILE *out);
