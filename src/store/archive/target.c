#include "target.h"
#include "../sqlite/header.h"
#include "check.h"
#include "leftovers.h"
#include "partial.h"

#include "common/log.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUSY_TIMEOUT_MS = 5000 };

// The server's user is taken to be the old file's owner, or else the directory's.
static void find_owner(Target *target, const char *location) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", location);
    struct stat status = {0};
    target->is_placeholder = stat(location, &status) != 0;
    if (target->is_placeholder)
        stat(dirname(path), &status);
    target->owner = status.st_uid;
    target->group = status.st_gid;
}

// Only root can give a file away, and anyone else's file is their own already.
static bool give_to_owner(const Target *target, int descriptor) {
    if (geteuid() != 0 || target->owner == 0)
        return true;
    if (fchown(descriptor, target->owner, target->group) != 0)
        return log_error("cannot give the store %s to user %u: %s", target->claim.name,
                         target->owner, strerror(errno));
    return true;
}

bool target_open(Target *target, const char *location) {
    find_owner(target, location);
    if (target->is_placeholder)
        leftovers_note_placeholder(location);
    if (!claim_file(&target->claim, location)) {
        target->is_placeholder = false;
        return false;
    }
    // A server may have made the store since we looked.
    if (!header_is_empty(target->claim.descriptor))
        target->is_placeholder = false;
    return target->is_placeholder ? give_to_owner(target, target->claim.descriptor) : true;
}

void target_close(Target *target) {
    if (target->is_placeholder)
        unlink(target->claim.path);
    leftovers_note_placeholder(NULL);
    claim_release(&target->claim);
}

static bool open_old_file(const Target *target, Sqlite *db) {
    if (!query_open(db, target->claim.path, SQLITE_OPEN_READWRITE))
        return false;
    sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
    return true;
}

bool target_count_games(const Target *target, int64_t *games) {
    *games = 0;
    // The games in a -wal file that has lost its store cannot be counted, so that fails.
    if (header_is_empty(target->claim.descriptor))
        return claim_check_no_lone_wal(target->claim.path, target->claim.name);
    Sqlite db = {.name = target->claim.name,
                 .purpose = "restore without --replace, being unable to count the games in"};
    bool has_wal = access(target->claim.wal_path, F_OK) == 0;
    bool counted = open_old_file(target, &db);
    if (counted) {
        query_set_checkpoint_on_close(&db, !has_wal);
        counted = query_number(&db, "SELECT count(*) FROM games", games);
    }
    query_close(&db);
    return counted;
}

// Leaving WAL mode folds the WAL in, and fails while anyone else is reading the file. A damaged
// file has nothing to keep whole, and is often the very reason for the restore.
static bool fold_wal(const Target *target) {
    if (header_is_empty(target->claim.descriptor) || claim_has_foreign_wal(&target->claim))
        return true;
    Sqlite db = {.name = target->claim.name, .purpose = "replace the store"};
    bool succeeded = open_old_file(target, &db);
    if (succeeded) {
        int result = sqlite3_exec(db.handle, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
        bool is_damaged = result == SQLITE_CORRUPT || result == SQLITE_NOTADB;
        if (result != SQLITE_OK && !is_damaged)
            succeeded = query_fail(&db);
    }
    query_close(&db);
    return succeeded;
}

static bool remove_logs(const Target *target) {
    static const char *const suffixes[] = {"-wal", "-shm", "-journal", NULL};
    for (const char *const *suffix = suffixes; *suffix; suffix++) {
        char path[PATH_MAX + sizeof "-journal"];
        snprintf(path, sizeof path, "%s%s", target->claim.path, *suffix);
        if (unlink(path) != 0 && errno != ENOENT)
            return log_error("cannot remove %s%s: %s", target->claim.name, *suffix,
                             strerror(errno));
    }
    return true;
}

static bool write_and_swap(const Target *target, Source *source, Partial *partial,
                           GameCounts *counts) {
    // With this lock, a server that is waiting to start goes on waiting until we have finished.
    flock(partial->descriptor, LOCK_EX | LOCK_NB);
    if (!source_copy(source, partial->path))
        return false;
    if (!check_copy(source, partial->path, counts, sqlite_rows_refuse))
        return false;
    if (!give_to_owner(target, partial->descriptor))
        return false;
    if (!partial_sync(partial))
        return false;
    if (!fold_wal(target))
        return false;
    if (!remove_logs(target))
        return false;
    return partial_replace(partial);
}

bool target_replace(Target *target, Source *source, GameCounts *counts) {
    if (!claim_check_not_mounted_alone(&target->claim))
        return false;
    Partial partial;
    if (!partial_create_for_restore(&partial, target->claim.path))
        return false;
    bool replaced = write_and_swap(target, source, &partial, counts);
    if (partial.is_published)
        target->is_placeholder = false;
    partial_release(&partial);
    return replaced;
}
