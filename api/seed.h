// A seed as a client writes it, and the one form in which seeds are compared.
#pragma once

#include "common/problem.h"

#include <cjson/cJSON.h>

// Sets `*seed` to the clean form of a body's seed. The caller frees that, even after a problem.
Problem seed_read(cJSON *member, char **seed);
