// VACUUM INTO copies one snapshot while the server goes on writing. SQLite's .backup would start
// again after each write, and so never finish on a busy server.
#include "claim.h"

#include "bridge/log.h"
#include "bridge/store.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool copy(const char *source, const char *target) {
    sqlite3 *db = NULL;
    char *sql = sqlite3_mprintf("VACUUM INTO %Q", target);
    bool copied = sql && sqlite3_open_v2(source, &db, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK &&
                  sqlite3_busy_timeout(db, 5000) == SQLITE_OK &&
                  sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK;
    if (!copied)
        log_error("cannot copy the store: %s", sqlite3_errmsg(db));
    sqlite3_close(db);
    sqlite3_free(sql);
    return copied;
}

static bool refuse(const char *target) {
    return log_error("cannot write the backup %s: %s", target, strerror(errno));
}

static bool sync_directory(char *path) {
    int directory = open(dirname(path), O_RDONLY | O_CLOEXEC);
    bool synced = fsync(directory) == 0;
    close(directory);
    return synced;
}

// The copy gets its name only once it is whole and synced, and link never replaces a file.
static bool write_copy(const char *source, const char *target) {
    char partial[PATH_MAX + 32];
    // With ./ before it, SQLite cannot take the name for a URI.
    snprintf(partial, sizeof partial, "%s%s.partial-XXXXXX", *target == '/' ? "" : "./", target);
    int descriptor = mkostemp(partial, O_CLOEXEC); // mode 0600, which SQLite keeps
    if (descriptor < 0)
        return refuse(target);
    bool written = copy(source, partial) &&
                   ((fsync(descriptor) == 0 && link(partial, target) == 0) || refuse(target));
    close(descriptor);
    unlink(partial);
    unlink(strncat(partial, "-journal", sizeof partial - strlen(partial) - 1));
    return written && (sync_directory(partial) || refuse(target));
}

bool store_backup(const char *location, const char *target) {
    StoreKind kind = store_kind(location);
    if (kind == STORE_POSTGRES)
        return log_error("this command copies a file store; back PostgreSQL up with pg_dump");
    if (kind != STORE_FILE)
        return log_error("this command copies a file store, and --store names none");
    if (access(target, F_OK) == 0)
        return log_error("%s exists, and a backup never replaces a file", target);
    char source[PATH_MAX];
    return claim_inspect(location, source) && write_copy(source, target);
}
