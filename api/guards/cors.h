#pragma once

#include "../server.h"

#include "http/http.h"

// Adds the headers that let a page from another origin read any reply. Only an origin that is
// listed by name may send credentials.
void cors_expose(const TextList *origins, const Request *request, Reply *reply);
// The further headers that answer a preflight, for a path that takes `methods`.
void cors_preflight(const Request *request, const char *methods, Reply *reply);
// Returns the method that a preflight asks about, or NULL.
const char *cors_requested_method(const Request *request);
