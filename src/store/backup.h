#pragma once

#include <stdbool.h>

typedef enum {
    BACKUP_WHOLE,
    BACKUP_INCOMPLETE, // The copy is good, but lacks some games that no play could have led to.
    BACKUP_FAILED,
} BackupResult;

// Copies a file store or PostgreSQL, whose servers may be running, to a new file. It logs what is
// wrong and, unless it is to be quiet, what it has done.
BackupResult store_backup(const char *location, const char *target, bool is_quiet);
