// A body such as size=3&seed=monday, which is another spelling of a JSON object of strings.
#pragma once

#include "common/problem.h"
#include "http/http.h"

#include <cjson/cJSON.h>

bool form_is_body_of(const Request *request);

// This takes what json_parse_object does, and gives what it gives.
Problem form_parse_object(char *body, size_t size, cJSON **object, size_t *offset);
