// What a request's Accept headers ask for. Each value may be NULL.
#pragma once

#include "bridge/problem.h"

#include <stdbool.h>

// Returns English unless the value ranks another of our languages above it.
Language accept_preferred_language(const char *accept_language);
bool accept_allows_gzip(const char *accept_encoding);
