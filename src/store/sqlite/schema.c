#include "schema.h"

#include "bridge/log.h"
#include "bridge/text.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

// A new file starts as format 1, and is upgraded like any other.
//
// This runs before the switch to WAL, so that the id is in the file's own header from the start.
//
// Rows are keyed by a serial number that the table remembers, and nothing else is indexed. Games in
// play are then on neighbouring pages, where a random key would dirty a page for each.
static const char create_sql[] =
    "BEGIN; PRAGMA application_id = 0x42524447; PRAGMA user_version = 1;" // "BRDG"
    "CREATE TABLE games (serial INTEGER PRIMARY KEY, {first @name @type NOT NULL}) STRICT; COMMIT";

static const char *type_of(const Column *column) {
    if (column->type == TYPE_ID || column->type == TYPE_BYTES)
        return "BLOB";
    return column->type == TYPE_TEXT ? "TEXT" : "INTEGER";
}

bool format_refuse(const Claim *claim, sqlite3 *db) {
    return log_error("cannot load the store %s: %s", claim->name, sqlite3_errmsg(db));
}

bool format_prepare(const Claim *claim, sqlite3 *db, const char *pattern,
                    sqlite3_stmt **statement) {
    char sql[SQL_SIZE];
    return !sqlite3_prepare_v2(db, columns_expand(sql, pattern, type_of), -1, statement, NULL) ||
           format_refuse(claim, db);
}

static bool execute(const Claim *claim, sqlite3 *db, const char *pattern) {
    char sql[SQL_SIZE];
    return !sqlite3_exec(db, columns_expand(sql, pattern, type_of), NULL, NULL, NULL) ||
           format_refuse(claim, db);
}

static bool query_number(const Claim *claim, sqlite3 *db, const char *sql, int64_t *number) {
    sqlite3_stmt *query = NULL;
    bool found = format_prepare(claim, db, sql, &query) &&
                 (sqlite3_step(query) == SQLITE_ROW || format_refuse(claim, db));
    *number = sqlite3_column_int64(query, 0);
    sqlite3_finalize(query);
    return found;
}

static bool check(const Claim *claim, sqlite3 *db, int64_t version) {
    int64_t sound;
    if (version < 1 || version > FORMAT_VERSION)
        return log_error("the store %s has format version %lld, and this release reads 1 to %d",
                         claim->name, (long long)version, FORMAT_VERSION);
    // Not pragma_quick_check(1): from 3.46, SQLite takes that argument for a table's name.
    return query_number(claim, db, "SELECT quick_check = 'ok' FROM pragma_quick_check LIMIT 1",
                        &sound) &&
           (sound || log_error("the store %s is damaged", claim->name));
}

static bool upgrade(const Claim *claim, sqlite3 *db, int64_t version) {
    char sql[256];
    EACH_COLUMN(column) {
        snprintf(sql, sizeof sql, "ALTER TABLE games ADD %s %s NOT NULL DEFAULT %s", column->name,
                 type_of(column), column->type == TYPE_TEXT ? "''" : "0");
        if (column->format > version && !execute(claim, db, sql))
            return false;
    }
    uint8_t secret[SECRET_SIZE];
    randombytes_buf(secret, sizeof secret);
    snprintf(sql, sizeof sql,
             "CREATE TABLE secret (secret BLOB NOT NULL) STRICT; INSERT INTO secret VALUES (x'%s')",
             text_from_bytes((char[2 *SECRET_SIZE + 1]){0}, secret, sizeof secret));
    if (version == 1 && !execute(claim, db, sql))
        return false;
    snprintf(sql, sizeof sql, "PRAGMA user_version = %d", FORMAT_VERSION);
    return execute(claim, db, sql);
}

static bool read_secret(const Claim *claim, sqlite3 *db, uint8_t *secret) {
    sqlite3_stmt *query = NULL;
    if (!format_prepare(claim, db, "SELECT secret FROM secret", &query))
        return false;
    bool found = sqlite3_step(query) == SQLITE_ROW && sqlite3_column_bytes(query, 0) == SECRET_SIZE;
    if (found)
        memcpy(secret, sqlite3_column_blob(query, 0), SECRET_SIZE);
    sqlite3_finalize(query);
    return found || log_error("the store %s has lost its secret", claim->name);
}

bool format_open(const Claim *claim, sqlite3 **db, uint8_t secret[static SECRET_SIZE],
                 int64_t *games) {
    if (sqlite3_open_v2(claim->path, db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL))
        return format_refuse(claim, *db);
    // Closing folds a log left by a crash into the file, which must not happen to one we refuse.
    bool has_log = stat(claim->log_path, &(struct stat){0}) == 0;
    sqlite3_db_config(*db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log, NULL);
    sqlite3_busy_timeout(*db, 1000);
    int64_t pages;
    int64_t version;
    return query_number(claim, *db, "PRAGMA page_count", &pages) &&
           (pages > 0 || execute(claim, *db, create_sql)) &&
           execute(claim, *db, "PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY; BEGIN") &&
           query_number(claim, *db, "PRAGMA user_version", &version) &&
           check(claim, *db, version) &&
           (version == FORMAT_VERSION || upgrade(claim, *db, version)) &&
           read_secret(claim, *db, secret) &&
           query_number(claim, *db, "SELECT count(*) FROM games", games);
}

bool format_adopt(Claim *claim, sqlite3 *db) {
    sqlite3_db_config(db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    // The last statement is a read, which makes SQLite open its log.
    return execute(claim, db,
                   "COMMIT; PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16777216;"
                   "PRAGMA user_version") &&
           claim_adopt(claim);
}
