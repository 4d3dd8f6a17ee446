// SQLite's exclusive mode would block online backups, and its normal mode would let a second
// server in. flock does neither, and is independent of SQLite's own locks.
#include "claim.h"

#include "bridge/clock.h"
#include "bridge/log.h"
#include "bridge/store.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_PATIENCE (5 * SECOND) // for the server before this one to stop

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
    int64_t deadline = clock_ticks() + LOCK_PATIENCE;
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
    claim->name = name_for_log(location, claim->path);
    return check_directory(location) &&
           (claim->descriptor = open_file(location, O_RDWR | O_CREAT, claim->path)) >= 0 &&
           lock(claim->descriptor, claim->name) &&
           check_owner(claim->descriptor, claim->name, true);
}

void claim_release(const Claim *claim) {
    if (claim->descriptor >= 0)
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
