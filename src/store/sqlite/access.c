#include "access.h"

#include "common/log.h"

#include <errno.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USER_TEXT_SIZE = 80 };

// A container's user often has a number but no name.
static void describe_user(uid_t user, char text[static USER_TEXT_SIZE]) {
    const struct passwd *entry = getpwuid(user);
    if (entry)
        snprintf(text, USER_TEXT_SIZE, "%s (user %u)", entry->pw_name, user);
    else
        snprintf(text, USER_TEXT_SIZE, "user %u", user);
}

bool access_refuse(const char *action, const char *path, const char *name) {
    if (errno != EACCES)
        return log_error("cannot %s %s: %s", action, name, strerror(errno));
    char runner[USER_TEXT_SIZE];
    describe_user(geteuid(), runner);
    struct stat status;
    if (stat(path, &status) != 0)
        return log_error(
            "cannot %s %s: Permission denied; bridge-game runs as %s, who may not enter "
            "a directory on the way to it; run it as that directory's owner",
            action, name, runner);
    if (status.st_uid == geteuid())
        return log_error("cannot %s %s: Permission denied; it belongs to %s, as whom bridge-game "
                         "runs, but has mode %03o; give its owner access with chmod",
                         action, name, runner, status.st_mode & 0777);
    char owner[USER_TEXT_SIZE];
    describe_user(status.st_uid, owner);
    return log_error(
        "cannot %s %s: Permission denied; it belongs to %s, and bridge-game runs as %s; "
        "run it as the owner (docker run --user), or hand it over (by its path on the host, if it "
        "is mounted) with: sudo chown %u %s",
        action, name, owner, runner, geteuid(), name);
}
