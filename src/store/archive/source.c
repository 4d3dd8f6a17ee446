#include "source.h"
#include "../sqlite/access.h"
#include "../sqlite/header.h"
#include "../sqlite/schema.h"
#include "progress.h"

#include "common/log.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUSY_TIMEOUT_MS = 5000, STEPS_BETWEEN_REPORTS = 10000 };

static int64_t file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

static bool has_file_beside(const Source *source, const char *suffix) {
    char path[PATH_MAX + sizeof "-journal"];
    snprintf(path, sizeof path, "%s%s", source->path, suffix);
    return file_size(path) > 0;
}

// Whoever has a file open in WAL mode holds a lock on its -shm file, as
// https://www.sqlite.org/walformat.html describes. One that was made after a removal has none.
static bool has_servers_wal(const Source *source) {
    char path[PATH_MAX + sizeof "-wal"];
    snprintf(path, sizeof path, "%s-wal", source->path);
    if (access(path, F_OK) != 0)
        return false;
    snprintf(path, sizeof path, "%s-shm", source->path);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    bool is_locked = fcntl(descriptor, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(descriptor);
    return is_locked;
}

// A served file is read through SQLite's own locks and shared memory, like any other reader's.
static bool open_served(Source *source) {
    if (header_is_wal_mode(source->descriptor) && !has_servers_wal(source))
        return log_error("the store %s is being restored, or else its -wal or -shm file has been "
                         "removed under its server; stop that server with SIGTERM, which saves "
                         "what it can, and try again",
                         source->db.name);
    if (!query_open(&source->db, source->path, SQLITE_OPEN_READWRITE))
        return false;
    sqlite3_busy_timeout(source->db.handle, BUSY_TIMEOUT_MS);
    return true;
}

static bool open_uri(Source *source, const char *parameters) {
    sqlite3_str *uri = sqlite3_str_new(NULL);
    sqlite3_str_appendall(uri, "file:");
    for (const char *byte = source->path; *byte; byte++)
        sqlite3_str_appendf(uri, "%%%02X", (unsigned char)*byte);
    sqlite3_str_appendf(uri, "?%s", parameters);
    char *text = sqlite3_str_finish(uri);
    if (!text)
        return log_error("out of memory");
    bool opened = query_open(&source->db, text, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
    sqlite3_free(text);
    return opened;
}

// A stopped store may be on a full disk or a read-only mount, where SQLite cannot make its -shm
// file. Our flock keeps servers out, so SQLite needs no locks, and in exclusive mode it keeps the
// WAL's index in memory. A file without a WAL is opened as immutable, or else SQLite would make
// one.
static bool open_stopped(Source *source) {
    if (has_file_beside(source, "-journal"))
        return log_error("the store %s was cut off in a change that its -journal file can undo; "
                         "start a server on it once",
                         source->db.name);
    bool has_wal = header_is_wal_mode(source->descriptor) && has_file_beside(source, "-wal");
    if (!has_wal && !header_check_size(source->descriptor, source->db.name))
        return false;
    if (!has_wal)
        return open_uri(source, "immutable=1");
    if (!open_uri(source, "vfs=unix-none"))
        return false;
    query_set_checkpoint_on_close(&source->db, false);
    return query_execute(&source->db, "PRAGMA locking_mode = EXCLUSIVE");
}

bool source_open(Source *source, const char *location, const char *name) {
    *source = (Source){.db = {.name = name, .purpose = "read the store"}};
    // Without O_NONBLOCK, a named pipe would hang the command.
    source->descriptor = open(location, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (source->descriptor < 0 || !realpath(location, source->path))
        return access_refuse("open the store", location, name);
    if (!header_is_ours(source->descriptor))
        return log_error("the store %s is not a bridge-game database", name);
    bool locked = flock(source->descriptor, LOCK_SH | LOCK_NB) == 0;
    source->is_served = !locked && errno == EWOULDBLOCK;
    return source->is_served ? open_served(source) : open_stopped(source);
}

void source_close(Source *source) {
    query_close(&source->db);
    close(source->descriptor);
}

bool source_read_secret(const Source *source, uint8_t secret[static SECRET_SIZE]) {
    if (source->version >= FIRST_FORMAT_WITH_SECRET)
        return sqlite_schema_require_secret(&source->db, secret);
    randombytes_buf(secret, SECRET_SIZE);
    return true;
}

bool source_check_structure(Source *source) {
    uint8_t secret[SECRET_SIZE];
    if (!sqlite_schema_check(&source->db, &source->version))
        return false;
    if (!source_read_secret(source, secret))
        return false;
    return query_number(&source->db, "SELECT count(*) FROM games", &source->rows);
}

typedef struct {
    Progress progress;
    const char *path;
} Copy;

// Returning 0 lets SQLite go on.
static int show_size_of_copy(void *context) {
    Copy *copy = context;
    progress_update(&copy->progress, file_size(copy->path));
    return 0;
}

// VACUUM INTO copies one snapshot while a server goes on writing. SQLite's .backup would start
// again after each write, and so never finish on a busy server.
bool source_copy(Source *source, const char *path) {
    char *sql = sqlite3_mprintf("VACUUM INTO %Q", path);
    if (!sql)
        return log_error("out of memory");
    Copy copy = {.progress = progress_start("copying", file_size(source->path)), .path = path};
    source->db.purpose = "copy the store";
    sqlite3_progress_handler(source->db.handle, STEPS_BETWEEN_REPORTS, show_size_of_copy, &copy);
    bool copied = query_execute(&source->db, sql);
    sqlite3_progress_handler(source->db.handle, 0, NULL, NULL);
    progress_end(&copy.progress);
    sqlite3_free(sql);
    return copied;
}
