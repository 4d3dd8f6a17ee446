// Taking a file for this process alone, before SQLite is let near it.
#pragma once

#include <limits.h>
#include <stdbool.h>

// Starts zeroed, with `descriptor` at -1.
typedef struct {
    int descriptor;      // holds the lock
    char path[PATH_MAX]; // absolute
    const char *name;    // for the log
} Claim;

// Creates the file if need be, with mode 0600, locks it, and checks that it is ours or empty. Logs
// one line if it fails. Either way, it needs claim_release.
bool claim_file(Claim *claim, const char *location);
// Only after sqlite3_close: closing any descriptor of a file drops SQLite's POSIX locks on it.
void claim_release(const Claim *claim);

// Checks that an existing file is ours, without locking it, and fills in its absolute path.
bool claim_inspect(const char *location, char path[static PATH_MAX]);
