// SQLite's exclusive mode would block online backups, and its normal mode would let a second
// server in. flock does neither, and is independent of SQLite's own locks.
#include "claim.h"
#include "../store.h"
#include "access.h"
#include "header.h"

#include "common/clock.h"
#include "common/log.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_TIMEOUT (5 * SECOND) // for the server before this one to stop
#define LOCK_RETRY_PAUSE (20 * MILLISECOND)

// SQLite makes its WAL beside the file, so a writable file is not enough.
static bool check_directory(const char *location) {
    char path[PATH_MAX];
    if (!realpath(location, path))
        snprintf(path, sizeof path, "%s", location);
    const char *directory = dirname(path);
    if (eaccess(directory, W_OK | X_OK) != 0)
        return access_refuse("write in the store's directory", directory, directory);
    return true;
}

const char *claim_name(const char *location, const char *path) {
    return store_path_mistake(location) ? "(a file named by a mistaken setting)" : path;
}

// Returns whether the path still leads to the open file. stat would ask for the file's times too,
// which makes Linux update them at every write.
static bool is_at_path(int descriptor, const char *path) {
    struct statx ours;
    struct statx found;
    if (statx(descriptor, "", AT_EMPTY_PATH, STATX_INO, &ours) != 0)
        return false;
    if (statx(AT_FDCWD, path, 0, STATX_INO, &found) != 0)
        return false;
    return ours.stx_ino == found.stx_ino && ours.stx_dev_major == found.stx_dev_major &&
           ours.stx_dev_minor == found.stx_dev_minor;
}

static bool open_file(Claim *claim, const char *location) {
    claim->descriptor = open(location, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (claim->descriptor < 0 || !realpath(location, claim->path))
        return access_refuse("open the store", location, claim_name(location, location));
    struct stat status;
    if (fstat(claim->descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return log_error("the store %s is not a regular file", claim->name);
    return true;
}

// Each try opens the file afresh, because a restore that holds the lock replaces the file.
static bool open_and_lock(Claim *claim, const char *location) {
    int64_t deadline = clock_ticks() + LOCK_TIMEOUT;
    while (open_file(claim, location)) {
        bool locked = flock(claim->descriptor, LOCK_EX | LOCK_NB) == 0;
        if (!locked && errno != EWOULDBLOCK)
            return log_error("cannot lock the store %s: %s", claim->name, strerror(errno));
        if (locked && is_at_path(claim->descriptor, claim->path))
            return true;
        if (clock_ticks() > deadline)
            return log_error(
                "the store %s is in use by another server, or by a backup or a restore",
                claim->name);
        close(claim->descriptor);
        usleep(LOCK_RETRY_PAUSE);
    }
    return false;
}

// SQLite would say only that the database is read-only, or cannot be opened.
static bool check_file_beside(const Claim *claim, const char *suffix) {
    char path[sizeof claim->wal_path];
    char name[sizeof claim->wal_path];
    snprintf(path, sizeof path, "%s%s", claim->path, suffix);
    snprintf(name, sizeof name, "%s%s", claim->name, suffix);
    if (eaccess(path, R_OK | W_OK) != 0 && errno == EACCES)
        return access_refuse("open the store's file", path, name);
    return true;
}

bool claim_file(Claim *claim, const char *location) {
    *claim = (Claim){.descriptor = -1, .wal_descriptor = -1};
    claim->name = claim_name(location, claim->path);
    if (!check_directory(location))
        return false;
    if (!open_and_lock(claim, location))
        return false;
    snprintf(claim->wal_path, sizeof claim->wal_path, "%s-wal", claim->path);
    if (!check_file_beside(claim, "-wal") || !check_file_beside(claim, "-shm"))
        return false;
    if (!header_is_empty(claim->descriptor) && !header_is_ours(claim->descriptor))
        return log_error("the store %s is not a bridge-game database; if it was one, its first "
                         "page is lost, so move it aside and restore a backup",
                         claim->name);
    return true;
}

static bool has_content(const char *store_path, const char *suffix) {
    char path[PATH_MAX + sizeof "-journal"];
    snprintf(path, sizeof path, "%s%s", store_path, suffix);
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

// SQLite discards the WAL of a database that has no pages.
bool claim_check_no_lone_wal(const char *path, const char *name) {
    if (has_content(path, "-wal") && !has_content(path, ""))
        return log_error("the store %s is missing or empty, and a new one would wipe the games in "
                         "the -wal file beside it; put the store's file back or, to give those "
                         "games up, remove the -wal file or restore a backup with --replace",
                         name);
    return true;
}

bool claim_has_foreign_wal(const Claim *claim) {
    return !header_is_wal_mode(claim->descriptor) && has_content(claim->path, "-wal");
}

bool claim_check_whole(const Claim *claim) {
    if (header_is_empty(claim->descriptor))
        return claim_check_no_lone_wal(claim->path, claim->name);
    if (claim_has_foreign_wal(claim))
        return log_error("the store %s is a copy, and the -wal file beside it belongs to the file "
                         "that it replaced; put the backup in place with bridge-game restore "
                         "--replace instead",
                         claim->name);
    if (has_content(claim->path, "-wal") || has_content(claim->path, "-journal"))
        return true;
    return header_check_size(claim->descriptor, claim->name);
}

static void make_private(const Claim *claim, const char *suffix) {
    char path[sizeof claim->wal_path];
    snprintf(path, sizeof path, "%s%s", claim->path, suffix);
    struct stat status;
    if (stat(path, &status) != 0 || (status.st_mode & (S_IRWXG | S_IRWXO)) == 0)
        return;
    if (chmod(path, 0600) != 0)
        log_line("warning: cannot give %s%s mode 0600: %s", claim->name, suffix, strerror(errno));
}

bool claim_wal(Claim *claim) {
    // A file that was copied by hand may have mode 0644, and the two beside it have copied that.
    make_private(claim, "");
    make_private(claim, "-wal");
    make_private(claim, "-shm");
    claim->wal_descriptor = open(claim->wal_path, O_RDONLY | O_CLOEXEC);
    if (claim->wal_descriptor < 0)
        return log_error("cannot open the WAL of the store %s: %s", claim->name, strerror(errno));
    return true;
}

// cp writes into the file that is there, and then only the header shows that it is a backup.
bool claim_is_replaced(const Claim *claim) {
    return !is_at_path(claim->descriptor, claim->path) || !header_is_wal_mode(claim->descriptor);
}

const char *claim_fault(const Claim *claim) {
    if (claim_is_replaced(claim))
        return "its file was removed or replaced; move it back, or else stop the server and "
               "restore a backup with bridge-game restore --replace";
    if (!is_at_path(claim->wal_descriptor, claim->wal_path) ||
        !header_is_wal(claim->wal_descriptor))
        return "its -wal file was removed or replaced; stop the server with SIGTERM, which saves "
               "what it can into the store's file, and start it again";
    return NULL;
}

void claim_release(const Claim *claim) {
    close(claim->wal_descriptor);
    close(claim->descriptor);
}

bool claim_check_not_mounted_alone(const Claim *claim) {
    struct statx status = {0};
    statx(claim->descriptor, "", AT_EMPTY_PATH, 0, &status);
    if (status.stx_attributes & STATX_ATTR_MOUNT_ROOT)
        return log_error("the store %s is mounted by itself, so its -wal file, which holds the "
                         "latest games, would be lost with the container; mount its directory "
                         "instead",
                         claim->name);
    return true;
}
