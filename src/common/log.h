// Messages for the operator.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Each writes exactly one line to standard error, whatever its arguments hold. A line that
// would have to wait for a stalled reader is dropped.
__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);
// Marks the line [ERROR] and returns false, for `return log_error(...)`.
__attribute__((format(printf, 1, 2))) bool log_error(const char *format, ...);

// For a warning that could repeat with every request: true at most once a minute. `due_at` starts
// at 0.
bool log_is_due(_Atomic int64_t *due_at);

// Writes up to PIPE_BUF bytes at once, or returns false if that would have to wait.
bool log_write(int descriptor, const char *line, size_t size);

// This logs one [ERROR] line if it returns NULL. It is for what is made once, at the start.
void *calloc_or_log(size_t count, size_t size);
