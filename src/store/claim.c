// SQLite's exclusive mode would block online backups, and its normal mode would let a second
// server in. flock does neither, and is independent of SQLite's own locks.
#include "claim.h"

#include "bridge/clock.h"
#include "bridge/log.h"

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

int claim_file(const char *location, char path[static PATH_MAX]) {
    if (!check_directory(location))
        return -1;
    int descriptor = open(location, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0 || !realpath(location, path))
        log_error("cannot open the store %s: %s", location, strerror(errno));
    else if (lock(descriptor, path))
        return descriptor;
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}
