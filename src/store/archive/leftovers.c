#include "leftovers.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

static _Atomic(const char *) partial;
static _Atomic(const char *) journal;
static _Atomic(const char *) placeholder;

void leftovers_note_partial(const char *path, const char *journal_path) {
    partial = path;
    journal = journal_path;
}

void leftovers_note_placeholder(const char *path) {
    placeholder = path;
}

static bool is_empty(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_size == 0;
}

void leftovers_remove(void) {
    if (partial)
        unlink(partial);
    if (journal)
        unlink(journal);
    // The restored file may have taken the placeholder's name a moment ago.
    if (placeholder && is_empty(placeholder))
        unlink(placeholder);
}
