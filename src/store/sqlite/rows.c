// docs/storage.md describes the format.
//
// Rows are keyed by a serial number that the table remembers, and nothing else is indexed. Games in
// play are then on neighbouring pages, where a random key would dirty a page for each.
#include "rows.h"
#include "../backend.h"
#include "claim.h"

#include "bridge/log.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1 };

// This runs before the switch to WAL, so that the id is in the file's own header from the start.
static const char create_sql[] =
    "BEGIN; PRAGMA application_id = 0x42524447; PRAGMA user_version = 1;" // "BRDG"
    "CREATE TABLE games (serial INTEGER PRIMARY KEY, id BLOB NOT NULL, status TEXT NOT NULL,"
    " stepped INTEGER NOT NULL, attempts INTEGER NOT NULL, version INTEGER NOT NULL,"
    " expires_at INTEGER NOT NULL, salt BLOB NOT NULL, bridge TEXT NOT NULL,"
    " preset INTEGER NOT NULL) STRICT; COMMIT";

// A column's position here, in the table, and as a statement's parameter (counted from 1).
enum { SERIAL, ID, STATUS, STEPPED, ATTEMPTS, VERSION, EXPIRES_AT, SALT, BRIDGE, PRESET };

typedef enum { BEGIN, COMMIT, INSERT, UPDATE, DELETE, STATEMENT_COUNT } Statement;

static const char *const statement_sql[] = {
    [BEGIN] = "BEGIN IMMEDIATE",
    [COMMIT] = "COMMIT",
    [INSERT] = "INSERT INTO games VALUES (NULL, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)",
    [UPDATE] = ("UPDATE games SET status = ?3, stepped = ?4, attempts = ?5, version = ?6,"
                " expires_at = ?7 WHERE serial = ?1 AND id = ?2"),
    [DELETE] = "DELETE FROM games WHERE serial = ?1 AND id = ?2",
};

struct GameFile {
    Claim claim;
    sqlite3 *db;
    sqlite3_stmt *statements[STATEMENT_COUNT];
    bool failed; // in the open transaction
    char error[256];
};

static bool refuse(const GameFile *file) {
    return log_error("cannot load the store %s: %s", file->claim.name, sqlite3_errmsg(file->db));
}

static bool execute(const GameFile *file, const char *sql) {
    return sqlite3_exec(file->db, sql, NULL, NULL, NULL) == SQLITE_OK;
}

static bool query_number(const GameFile *file, const char *sql, int64_t *number) {
    sqlite3_stmt *query = NULL;
    bool found = sqlite3_prepare_v2(file->db, sql, -1, &query, NULL) == SQLITE_OK &&
                 sqlite3_step(query) == SQLITE_ROW;
    *number = found ? sqlite3_column_int64(query, 0) : refuse(file);
    sqlite3_finalize(query);
    return found;
}

static bool connect_to_file(GameFile *file) {
    if (sqlite3_open_v2(file->claim.path, &file->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                        NULL))
        return refuse(file);
    // Closing folds a log left by a crash into the file, which must not happen to one we refuse.
    struct stat log;
    bool has_log = stat(sqlite3_filename_wal(sqlite3_db_filename(file->db, "main")), &log) == 0;
    sqlite3_db_config(file->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log, NULL);
    sqlite3_busy_timeout(file->db, 1000);
    int64_t pages;
    return query_number(file, "PRAGMA page_count", &pages) &&
           (pages > 0 || execute(file, create_sql) || refuse(file));
}

static bool check_format(const GameFile *file) {
    int64_t version;
    int64_t sound;
    if (!query_number(file, "PRAGMA user_version", &version))
        return false;
    if (version != FORMAT_VERSION)
        return log_error("the store %s has format version %lld, and this release reads version %d",
                         file->claim.name, (long long)version, FORMAT_VERSION);
    // Not pragma_quick_check(1): from 3.46, SQLite takes that argument for a table's name.
    return query_number(file, "SELECT quick_check = 'ok' FROM pragma_quick_check LIMIT 1",
                        &sound) &&
           (sound || log_error("the store %s is damaged", file->claim.name));
}

GameFile *game_file_open(const char *location, uint32_t *games) {
    GameFile *file = calloc(1, sizeof *file);
    if (!file) {
        log_error("out of memory");
        return NULL;
    }
    int64_t count;
    file->claim.descriptor = -1;
    if (!claim_file(&file->claim, location) || !connect_to_file(file) || !check_format(file) ||
        !query_number(file, "SELECT count(*) FROM games", &count)) {
        game_file_close(file);
        return NULL;
    }
    *games = (uint32_t)count;
    return file;
}

static bool read_bytes(sqlite3_stmt *row, int column, uint8_t *bytes, int size) {
    const void *blob = sqlite3_column_blob(row, column);
    return blob && sqlite3_column_bytes(row, column) == size && memcpy(bytes, blob, (size_t)size);
}

static bool read_record(sqlite3_stmt *row, Record *record) {
    RecordColumns columns = {.bridge = (const char *)sqlite3_column_text(row, BRIDGE),
                             .status = (const char *)sqlite3_column_text(row, STATUS),
                             .preset = sqlite3_column_int64(row, PRESET),
                             .stepped = sqlite3_column_int64(row, STEPPED),
                             .attempts = sqlite3_column_int64(row, ATTEMPTS),
                             .version = sqlite3_column_int64(row, VERSION),
                             .expires_at = sqlite3_column_int64(row, EXPIRES_AT)};
    return columns.bridge && columns.status && read_bytes(row, ID, record->id, ID_SIZE) &&
           read_bytes(row, SALT, record->salt, SALT_SIZE) && record_restore(record, &columns);
}

static bool load_rows(const GameFile *file, sqlite3_stmt *rows, Table *table) {
    int result;
    while ((result = sqlite3_step(rows)) == SQLITE_ROW) {
        Record record;
        int64_t row = sqlite3_column_int64(rows, SERIAL);
        if (row < 1 || !read_record(rows, &record) || table_find(table, record.id) ||
            table->count == table->capacity)
            return log_error("the store %s holds an impossible game, with serial %lld",
                             file->claim.name, (long long)row);
        table_put(table, &record, row);
    }
    return result == SQLITE_DONE || refuse(file);
}

bool game_file_load(GameFile *file, Table *table) {
    for (Statement i = 0; i < STATEMENT_COUNT; i++)
        if (sqlite3_prepare_v2(file->db, statement_sql[i], -1, &file->statements[i], NULL))
            return refuse(file);
    sqlite3_stmt *rows = NULL;
    bool loaded = sqlite3_prepare_v2(file->db, "SELECT * FROM games", -1, &rows, NULL) == SQLITE_OK
                      ? load_rows(file, rows, table)
                      : refuse(file);
    sqlite3_finalize(rows);
    return loaded;
}

// A restored backup comes with mode 0644, and the two files beside it have copied that.
static void make_private(const GameFile *file, const char *suffix) {
    char path[PATH_MAX + 4];
    snprintf(path, sizeof path, "%s%s", file->claim.path, suffix);
    struct stat status;
    if (stat(path, &status) == 0 && (status.st_mode & 077) != 0 && chmod(path, 0600) != 0)
        log_line("warning: cannot give %s%s mode 0600: %s", file->claim.name, suffix,
                 strerror(errno));
}

bool game_file_adopt(GameFile *file) {
    make_private(file, "");
    make_private(file, "-wal");
    make_private(file, "-shm");
    sqlite3_db_config(file->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return execute(file, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                         "PRAGMA journal_size_limit = 16777216; PRAGMA temp_store = MEMORY") ||
           refuse(file);
}

void game_file_close(GameFile *file) {
    if (!file)
        return;
    for (Statement i = 0; i < STATEMENT_COUNT; i++)
        sqlite3_finalize(file->statements[i]);
    sqlite3_close(file->db);
    claim_release(&file->claim);
    free(file);
}

const char *game_file_path(const GameFile *file) {
    return file->claim.name;
}

static void fail(GameFile *file, const char *error) {
    file->failed = true;
    snprintf(file->error, sizeof file->error, "%s", error);
}

static void run(GameFile *file, Statement statement) {
    if (!file->failed && sqlite3_step(file->statements[statement]) != SQLITE_DONE)
        fail(file, sqlite3_errmsg(file->db));
    sqlite3_reset(file->statements[statement]);
}

static void begin(GameFile *file) {
    if (sqlite3_get_autocommit(file->db))
        run(file, BEGIN);
}

static void bind_state(sqlite3_stmt *statement, const Record *record) {
    sqlite3_bind_text(statement, STATUS + 1, record_status(record), -1, SQLITE_STATIC);
    sqlite3_bind_int(statement, STEPPED + 1, record->game.stepped);
    sqlite3_bind_int64(statement, ATTEMPTS + 1, record->game.attempts);
    sqlite3_bind_int(statement, VERSION + 1, record->version);
    sqlite3_bind_int64(statement, EXPIRES_AT + 1, record->expires_at);
}

int64_t game_file_write(GameFile *file, const Record *record, int64_t row) {
    Statement kind = row == 0 ? INSERT : record->expires_at == DELETED ? DELETE : UPDATE;
    sqlite3_stmt *statement = file->statements[kind];
    char bridge[BRIDGE_TEXT_SIZE];
    sqlite3_bind_int64(statement, SERIAL + 1, row);
    sqlite3_bind_blob(statement, ID + 1, record->id, ID_SIZE, SQLITE_STATIC);
    if (kind != DELETE)
        bind_state(statement, record);
    if (kind == INSERT) {
        bridge_format(record->game.bridge, bridge);
        sqlite3_bind_blob(statement, SALT + 1, record->salt, SALT_SIZE, SQLITE_STATIC);
        sqlite3_bind_text(statement, BRIDGE + 1, bridge, -1, SQLITE_STATIC);
        sqlite3_bind_int(statement, PRESET + 1, record->preset);
    }
    begin(file);
    run(file, kind);
    if (kind == UPDATE && !file->failed && sqlite3_changes(file->db) != 1)
        fail(file, "another program has removed a game's row");
    return kind == INSERT ? sqlite3_last_insert_rowid(file->db) : row;
}

// An empty transaction commits even while writes fail, and a tiny one fits a nearly full disk.
void game_file_probe(GameFile *file) {
    begin(file);
    if (!file->failed &&
        !execute(file, "INSERT INTO games VALUES (0, zeroblob(65536), '', 0, 0, 0, 0, x'', '', 0);"
                       "DELETE FROM games WHERE serial = 0"))
        fail(file, sqlite3_errmsg(file->db));
}

const char *game_file_commit(GameFile *file) {
    run(file, COMMIT);
    if (!file->failed)
        return NULL;
    execute(file, "ROLLBACK"); // many errors have done so already
    file->failed = false;
    return file->error;
}
