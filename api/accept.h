// What a request's Accept headers ask for. Each value may be NULL.
#pragma once

#include "common/problem.h"

#include <stdbool.h>

// Returns English unless the value ranks another of our languages above it.
Language accept_preferred_language(const char *accept_language);
bool accept_allows_gzip(const char *accept_encoding);
// A wildcard does not count as naming HTML.
bool accept_names_html(const char *accept);
// Returns whether text/plain is accepted, and nothing else is.
bool accept_is_only_text(const char *accept);
