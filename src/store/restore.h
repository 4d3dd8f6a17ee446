#pragma once

#include <stdbool.h>

// Makes the store at `location` hold exactly what the file does. Unless `replace` is set, it
// refuses a store that has games. It logs one line, which says what it did or why it failed.
bool store_restore(const char *location, const char *file, bool replace);
