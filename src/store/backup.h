#pragma once

#include <stdbool.h>

// This is store_backup without the line that reports a success.
bool store_backup_quietly(const char *location, const char *target);
