#include "progress.h"

#include <stdio.h>
#include <unistd.h>

enum { LINE_WIDTH = 24 };

// The cursor goes back to the start of the line, so that an error's longer line covers this one.
static void show(const char *text) {
    fprintf(stderr, "%-*s\r", LINE_WIDTH, text);
}

Progress progress_start(const char *activity, int64_t total) {
    return (Progress){
        .activity = activity,
        .total = total,
        .is_shown = isatty(STDERR_FILENO) == 1,
        .percent = -1,
    };
}

void progress_update(Progress *progress, int64_t done) {
    progress->done = done;
    if (!progress->is_shown)
        return;
    int percent = done < progress->total ? (int)(100 * done / progress->total) : 100;
    if (percent == progress->percent)
        return;
    progress->percent = percent;
    char text[LINE_WIDTH];
    snprintf(text, sizeof text, "%s: %d%%", progress->activity, percent);
    show(text);
}

void progress_advance(Progress *progress) {
    progress_update(progress, progress->done + 1);
}

void progress_end(const Progress *progress) {
    if (progress->is_shown)
        show("");
}
