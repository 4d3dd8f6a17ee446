#include "partial.h"
#include "leftovers.h"

#include "common/log.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse(const Partial *partial) {
    return log_error("cannot write %s: %s", partial->target, strerror(errno));
}

static void choose_name(Partial *partial, const char *target, const char *suffix) {
    // With ./ before it, SQLite cannot take the name for a URI.
    const char *prefix = target[0] == '/' ? "" : "./";
    *partial = (Partial){.target = target};
    snprintf(partial->path, sizeof partial->path, "%s%s%s", prefix, target, suffix);
}

static void name_journal(Partial *partial) {
    snprintf(partial->journal_path, sizeof partial->journal_path, "%s-journal", partial->path);
}

static void remove_with_journal(const Partial *partial) {
    unlink(partial->path);
    unlink(partial->journal_path);
}

bool partial_create(Partial *partial, const char *target) {
    choose_name(partial, target, ".partial-XXXXXX");
    partial->descriptor = mkostemp(partial->path, O_CLOEXEC);
    if (partial->descriptor < 0)
        return refuse(partial);
    name_journal(partial);
    leftovers_note_partial(partial->path, partial->journal_path);
    return true;
}

bool partial_create_for_restore(Partial *partial, const char *target) {
    choose_name(partial, target, ".restoring");
    name_journal(partial);
    remove_with_journal(partial);
    partial->descriptor = open(partial->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (partial->descriptor < 0)
        return refuse(partial);
    leftovers_note_partial(partial->path, partial->journal_path);
    return true;
}

bool partial_sync(const Partial *partial) {
    if (fsync(partial->descriptor) != 0)
        return refuse(partial);
    return true;
}

static bool sync_directory(const Partial *partial) {
    char path[sizeof partial->path];
    stpcpy(path, partial->path);
    int directory = open(dirname(path), O_RDONLY | O_CLOEXEC);
    if (directory < 0)
        return refuse(partial);
    // Some network file systems cannot sync a directory, and say so with EINVAL.
    bool failed = fsync(directory) != 0 && errno != EINVAL;
    if (failed)
        refuse(partial);
    close(directory);
    return !failed;
}

// A hard link would do this too, but FAT and many shares have none. NFS and bucket mounts lack even
// RENAME_NOREPLACE, so on those the name is checked just before it is taken.
static bool rename_to_free_name(const char *from, const char *to) {
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return true;
    if (errno != EINVAL)
        return false;
    struct stat status;
    if (lstat(to, &status) == 0) {
        errno = EEXIST;
        return false;
    }
    return rename(from, to) == 0;
}

bool partial_publish(Partial *partial) {
    if (!rename_to_free_name(partial->path, partial->target))
        return refuse(partial);
    partial->is_published = true;
    return sync_directory(partial);
}

// The first sync makes sure that whatever the caller has removed stays removed after a power loss.
bool partial_replace(Partial *partial) {
    if (!sync_directory(partial))
        return false;
    if (rename(partial->path, partial->target) != 0)
        return refuse(partial);
    partial->is_published = true;
    return sync_directory(partial);
}

void partial_release(const Partial *partial) {
    close(partial->descriptor);
    if (!partial->is_published)
        remove_with_journal(partial);
    leftovers_note_partial(NULL, NULL);
}
