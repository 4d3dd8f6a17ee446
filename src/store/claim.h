// Taking a file for this process alone, before SQLite is let near it.
#pragma once

#include <limits.h>

// Creates the file if need be, with mode 0600, and locks it. Returns the descriptor that holds the
// lock and fills in the absolute path, or logs one line and returns -1.
int claim_file(const char *location, char path[static PATH_MAX]);
