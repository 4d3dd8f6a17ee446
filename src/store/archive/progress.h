// A line that shows how far a long job has come. It appears only if standard error is a terminal.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *activity;
    int64_t total;
    int64_t done;
    bool is_shown;
    int percent; // the last one shown
} Progress;

Progress progress_start(const char *activity, int64_t total);
void progress_update(Progress *progress, int64_t done);
// Counts one more as done.
void progress_advance(Progress *progress);
// Erases the line.
void progress_end(const Progress *progress);
