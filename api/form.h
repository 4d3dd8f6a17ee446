// A body such as size=3&seed=monday, which is another spelling of a JSON object of strings.
#pragma once

#include "common/problem.h"
#include "http/http.h"

#include <cjson/cJSON.h>

bool form_is_body_of(const Request *request);

// The caller deletes `*object`, even after a problem. If a field is not UTF-8, `*wrong_field` is
// its name, which may be the part that is not.
Problem form_parse_object(char *body, size_t size, cJSON **object, const char **wrong_field);
