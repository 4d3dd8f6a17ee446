// SQLite's exclusive mode would block online backups, and its normal mode would let a second
// server in. flock does neither, and is independent of SQLite's own locks.
#include "claim.h"

#include "bridge/clock.h"
#include "bridge/log.h"
#include "bridge/store.h"
#include "bridge/text.h"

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

// SQLite makes its log beside the file, so a writable file is not enough.
static bool check_directory(const char *location) {
    char path[PATH_MAX];
    if (!realpath(location, path))
        snprintf(path, sizeof path, "%s", location);
    const char *directory = dirname(path);
    return eaccess(directory, W_OK | X_OK) == 0 ||
           log_error("cannot write in the store's directory %s: %s", directory, strerror(errno));
}

static bool lock(int descriptor, const char *path) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return log_error("the store %s is not a regular file", path);
    int64_t deadline = clock_ticks() + LOCK_TIMEOUT;
    while (flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK)
            return log_error("cannot lock the store %s: %s", path, strerror(errno));
        if (clock_ticks() > deadline)
            return log_error("the store %s is in use by another server", path);
        usleep(20 * MILLISECOND);
    }
    return true;
}

// Merely opening someone else's database can change it, so its header is read without SQLite.
static bool check_owner(int descriptor, const char *name, bool may_be_empty) {
    char header[72];
    ssize_t size = pread(descriptor, header, sizeof header, 0);
    return (size == 0 && may_be_empty) ||
           (size == sizeof header && memcmp(header, "SQLite format 3", 16) == 0 &&
            memcmp(header + 68, "BRDG", 4) == 0) ||
           log_error("the store %s is not a bridge-game database", name);
}

// A file named by a mistaken setting may have a password in its name.
static const char *name_for_log(const char *location, const char *path) {
    return store_path_mistake(location) ? "(a file named by a mistaken setting)" : path;
}

static int open_file(const char *location, int flags, char *path) {
    int descriptor = open(location, flags | O_CLOEXEC, 0600);
    if (descriptor >= 0 && realpath(location, path))
        return descriptor;
    log_error("cannot open the store %s: %s", name_for_log(location, location), strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

bool claim_file(Claim *claim, const char *location) {
    *claim = (Claim){-1, -1, .name = name_for_log(location, claim->path)};
    if (!check_directory(location) ||
        (claim->descriptor = open_file(location, O_RDWR | O_CREAT, claim->path)) < 0)
        return false;
    stpcpy(stpcpy(claim->log_path, claim->path), "-wal");
    return lock(claim->descriptor, claim->name) &&
           check_owner(claim->descriptor, claim->name, true);
}

// A file restored by hand may have mode 0644, and the two files beside it have copied that.
bool claim_adopt(Claim *claim) {
    const char *const suffixes[] = {"", "-wal", "-shm"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char path[sizeof claim->log_path];
        struct stat status;
        stpcpy(stpcpy(path, claim->path), suffixes[i]);
        if (stat(path, &status) == 0 && (status.st_mode & 077) != 0 && chmod(path, 0600) != 0)
            log_line("warning: cannot give %s%s mode 0600: %s", claim->name, suffixes[i],
                     strerror(errno));
    }
    return (claim->log_descriptor = open(claim->log_path, O_RDONLY | O_CLOEXEC)) >= 0 ||
           log_error("cannot open the log of the store %s: %s", claim->name, strerror(errno));
}

// stat would ask for the file's times too, which makes Linux update them at every write.
static bool is_at(int descriptor, const char *path) {
    struct statx ours;
    struct statx found;
    return statx(descriptor, "", AT_EMPTY_PATH, STATX_INO, &ours) == 0 &&
           statx(AT_FDCWD, path, 0, STATX_INO, &found) == 0 && ours.stx_ino == found.stx_ino &&
           ours.stx_dev_major == found.stx_dev_major && ours.stx_dev_minor == found.stx_dev_minor;
}

// cp writes into the file that is there. Byte 18 is 2 in a file that has a log, and 1 in a backup.
bool claim_is_replaced(const Claim *claim) {
    char mode = 0;
    return !is_at(claim->descriptor, claim->path) || pread(claim->descriptor, &mode, 1, 18) != 1 ||
           mode != 2;
}

const char *claim_fault(const Claim *claim) {
    char magic[3]; // a log is empty, or starts with these
    if (claim_is_replaced(claim))
        return "its file was removed or replaced; move it back, or else stop the server, remove "
               "the "
               "-wal and -shm files, and start it on a backup";
    if (!is_at(claim->log_descriptor, claim->log_path) ||
        (pread(claim->log_descriptor, magic, 3, 0) == 3 && memcmp(magic, "\x37\x7F\x06", 3) != 0))
        return "its -wal file was removed or replaced; stop the server with SIGTERM, which saves "
               "what it can into the store's file, and start it again";
    return NULL;
}

void claim_release(const Claim *claim) {
    close(claim->log_descriptor);
    close(claim->descriptor);
}

bool claim_inspect(const char *location, char path[static PATH_MAX]) {
    int descriptor = open_file(location, O_RDONLY, path);
    if (descriptor < 0)
        return false;
    bool ours = check_owner(descriptor, name_for_log(location, path), false);
    close(descriptor);
    return ours;
}
