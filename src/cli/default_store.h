// Whether the default file may be the store, when none has been chosen.
#pragma once

#include <stdbool.h>

// Logs one line and returns false if that file would be new, and there is a sign that its games
// would be lost.
bool default_store_check(const char *path);
