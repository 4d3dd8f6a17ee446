#pragma once

#include "common/problem.h"

#include <cjson/cJSON.h>

// Parses a body that must be one JSON object; an empty one, or null, is {}. The caller deletes
// `*object`. `body` is NULL or has a NUL after its `size` bytes, and may be altered. After a
// problem with its syntax, `*offset` is where it broke.
Problem json_parse_object(char *body, size_t size, cJSON **object, size_t *offset);
