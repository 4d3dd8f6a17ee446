// Messages for the operator.
#pragma once

#include <stdbool.h>

// Each writes exactly one line to standard error, whatever its arguments hold.
__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);
// Marks the line [ERROR] and returns false, for `return log_error(...)`.
__attribute__((format(printf, 1, 2))) bool log_error(const char *format, ...);
