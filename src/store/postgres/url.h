#pragma once

#include <stdbool.h>

// Logs one line and returns false if libpq would refuse or misread the URL.
bool pg_check_url(const char *url);
