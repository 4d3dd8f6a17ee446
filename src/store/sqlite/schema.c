#include "schema.h"

#include "common/log.h"
#include "common/text.h"

#include <assert.h>
#include <string.h>

// Each migration leads to the version at its index, and is never edited once it is released. A new
// file goes through all of them.
static const char *const migrations[] = {
    // The id spells "BRDG". Rows are keyed by a serial number that the hash table remembers, and
    // nothing else is indexed. Games in play are then on neighbouring pages, where a random key
    // would dirty a page for each.
    [1] = "PRAGMA application_id = 0x42524447;"
          "CREATE TABLE games ("
          "serial INTEGER PRIMARY KEY,"
          " id BLOB NOT NULL,"
          " status TEXT NOT NULL,"
          " stepped INTEGER NOT NULL,"
          " attempts INTEGER NOT NULL,"
          " version INTEGER NOT NULL,"
          " expires_at INTEGER NOT NULL,"
          " salt BLOB NOT NULL,"
          " bridge TEXT NOT NULL,"
          " preset INTEGER NOT NULL"
          ") STRICT;"
          "PRAGMA user_version = 1;",

    [2] = "ALTER TABLE games ADD seeded INTEGER NOT NULL DEFAULT 0;"
          "ALTER TABLE games ADD falls TEXT NOT NULL DEFAULT '';"
          "CREATE TABLE secret (secret BLOB NOT NULL) STRICT;"
          "PRAGMA user_version = 2;",
};
static_assert(COUNT_OF(migrations) == FORMAT_VERSION + 1, "each format has its migration");

static bool check_integrity(const Sqlite *db) {
    // pragma_quick_check(1) is no use, because from 3.46 SQLite takes the 1 for a table's name.
    const char *sql = "SELECT quick_check = 'ok' FROM pragma_quick_check LIMIT 1";
    int64_t is_sound;
    if (!query_number(db, sql, &is_sound))
        return false;
    if (!is_sound)
        return log_error("the store %s is damaged", db->name);
    return true;
}

bool sqlite_schema_check(const Sqlite *db, int *version) {
    int64_t pages;
    int64_t user_version;
    if (!query_number(db, "PRAGMA page_count", &pages))
        return false;
    if (!query_number(db, "PRAGMA user_version", &user_version))
        return false;
    *version = (int)user_version;
    if (pages == 0)
        return true;
    if (*version < 1 || *version > FORMAT_VERSION)
        return log_error("the store %s has format version %d, and this release reads 1 to %d",
                         db->name, *version, FORMAT_VERSION);
    return check_integrity(db);
}

static bool insert_secret(const Sqlite *db, const uint8_t *secret) {
    sqlite3_stmt *insert;
    if (!query_prepare(db, "INSERT INTO secret VALUES (?1)", &insert))
        return false;
    sqlite3_bind_blob(insert, 1, secret, SECRET_SIZE, SQLITE_STATIC);
    bool inserted = sqlite3_step(insert) == SQLITE_DONE;
    if (!inserted)
        query_fail(db);
    sqlite3_finalize(insert);
    return inserted;
}

bool sqlite_schema_upgrade(const Sqlite *db, int version,
                           const uint8_t secret[static SECRET_SIZE]) {
    for (int next = version + 1; next <= FORMAT_VERSION; next++) {
        if (!query_execute(db, migrations[next]))
            return false;
    }
    if (version < FIRST_FORMAT_WITH_SECRET)
        return insert_secret(db, secret);
    return true;
}

bool sqlite_schema_read_secret(const Sqlite *db, uint8_t secret[static SECRET_SIZE]) {
    sqlite3_stmt *query;
    if (sqlite3_prepare_v2(db->handle, "SELECT secret FROM secret", -1, &query, NULL) != SQLITE_OK)
        return false;
    bool has_row = sqlite3_step(query) == SQLITE_ROW;
    bool found = has_row && sqlite3_column_bytes(query, 0) == SECRET_SIZE;
    if (found)
        memcpy(secret, sqlite3_column_blob(query, 0), SECRET_SIZE);
    sqlite3_finalize(query);
    return found;
}

bool sqlite_schema_require_secret(const Sqlite *db, uint8_t secret[static SECRET_SIZE]) {
    if (!sqlite_schema_read_secret(db, secret))
        return log_error("the store %s has lost its secret", db->name);
    return true;
}
