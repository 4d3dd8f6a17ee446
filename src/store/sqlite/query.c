#include "query.h"

#include "common/log.h"

#include <stddef.h>

bool query_fail(const Sqlite *db) {
    return log_error("cannot %s %s: %s", db->purpose, db->name, sqlite3_errmsg(db->handle));
}

bool query_open(Sqlite *db, const char *path, int flags) {
    // One thread at a time uses a handle, so SQLite needs no lock on it.
    if (sqlite3_open_v2(path, &db->handle, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return query_fail(db);
    return true;
}

void query_close(Sqlite *db) {
    if (!db->handle)
        return;
    // SQLite does not close a handle that still has statements.
    sqlite3_stmt *statement = sqlite3_next_stmt(db->handle, NULL);
    while (statement) {
        sqlite3_finalize(statement);
        statement = sqlite3_next_stmt(db->handle, NULL);
    }
    sqlite3_close(db->handle);
    db->handle = NULL;
}

void query_set_checkpoint_on_close(const Sqlite *db, bool checkpoints) {
    int disabled = checkpoints ? 0 : 1;
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, disabled, NULL);
}

bool query_execute(const Sqlite *db, const char *sql) {
    if (sqlite3_exec(db->handle, sql, NULL, NULL, NULL) != SQLITE_OK)
        return query_fail(db);
    return true;
}

bool query_prepare(const Sqlite *db, const char *sql, sqlite3_stmt **statement) {
    if (sqlite3_prepare_v2(db->handle, sql, -1, statement, NULL) != SQLITE_OK)
        return query_fail(db);
    return true;
}

bool query_number(const Sqlite *db, const char *sql, int64_t *number) {
    sqlite3_stmt *query;
    if (!query_prepare(db, sql, &query))
        return false;
    bool has_row = sqlite3_step(query) == SQLITE_ROW;
    if (has_row)
        *number = sqlite3_column_int64(query, 0);
    else
        query_fail(db);
    sqlite3_finalize(query);
    return has_row;
}
