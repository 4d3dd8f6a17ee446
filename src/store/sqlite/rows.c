#include "rows.h"
#include "../falls.h"
#include "../format.h"

#include "common/log.h"
#include "common/text.h"

#include <assert.h>
#include <string.h>

// A game's columns are in the order of the Column enum. Among a SELECT's results, the serial comes
// after them. Among the parameters it is ?1, and they start at ?2, so a new column moves no other.
enum { COLUMN_SERIAL = COLUMN_COUNT, SERIAL_PARAMETER = 1 };

static const char *const select_sql[] = {
    [1] = "SELECT id, status, stepped, attempts, version, expires_at, salt, bridge, preset,"
          "       0, '', serial"
          "  FROM games",
    [2] = "SELECT id, status, stepped, attempts, version, expires_at, salt, bridge, preset,"
          "       seeded, falls, serial"
          "  FROM games",
};
static_assert(COUNT_OF(select_sql) == FORMAT_VERSION + 1, "each format has its SELECT");

static const char insert_sql[] =
    "INSERT INTO games"
    "       (id, status, stepped, attempts, version, expires_at, salt, bridge, preset,"
    "        seeded, falls)"
    " VALUES (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)";

static const char update_sql[] =
    "UPDATE games"
    "   SET status = ?3, stepped = ?4, attempts = ?5, version = ?6, expires_at = ?7, falls = ?12"
    " WHERE serial = ?1 AND id = ?2";

static const char delete_sql[] = "DELETE FROM games WHERE serial = ?1 AND id = ?2";

// An empty transaction commits even while writes fail, and a tiny one fits a nearly full disk.
static const char probe_sql[] =
    "INSERT INTO games"
    "       (serial, id, status, stepped, attempts, version, expires_at, salt, bridge, preset)"
    " VALUES (0, zeroblob(65536), '', 0, 0, 0, 0, x'', '', 0);"
    "UPDATE games SET version = 1 WHERE serial = 0;"
    "DELETE FROM games WHERE serial = 0;";

// SQLite does not copy what is bound, so these must last until the statement has run.
typedef struct {
    char bridge[BRIDGE_TEXT_SIZE];
    char falls[FALLS_TEXT_SIZE];
} BoundTexts;

static int parameter(Column column) {
    return SERIAL_PARAMETER + 1 + (int)column;
}

static void bind_game(sqlite3_stmt *statement, const Record *record, BoundTexts *texts) {
    const char *status = record_status(record);
    bridge_format(record->game.bridge, texts->bridge);
    falls_format(record, texts->falls);
    sqlite3_bind_blob(statement, parameter(COLUMN_ID), record->id, ID_SIZE, SQLITE_STATIC);
    sqlite3_bind_text(statement, parameter(COLUMN_STATUS), status, -1, SQLITE_STATIC);
    sqlite3_bind_int64(statement, parameter(COLUMN_STEPPED), record->game.stepped);
    sqlite3_bind_int64(statement, parameter(COLUMN_ATTEMPTS), record->game.attempts);
    sqlite3_bind_int64(statement, parameter(COLUMN_VERSION), record->version);
    sqlite3_bind_int64(statement, parameter(COLUMN_EXPIRES_AT), record->expires_at);
    sqlite3_bind_blob(statement, parameter(COLUMN_SALT), record->salt, SALT_SIZE, SQLITE_STATIC);
    sqlite3_bind_text(statement, parameter(COLUMN_BRIDGE), texts->bridge, -1, SQLITE_STATIC);
    sqlite3_bind_int64(statement, parameter(COLUMN_PRESET), record->preset ? 1 : 0);
    sqlite3_bind_int64(statement, parameter(COLUMN_SEEDED), record->seeded ? 1 : 0);
    sqlite3_bind_text(statement, parameter(COLUMN_FALLS), texts->falls, -1, SQLITE_STATIC);
}

// A NULL reads as "?", which no column may hold.
static const char *read_text(sqlite3_stmt *row, Column column) {
    const char *text = (const char *)sqlite3_column_text(row, (int)column);
    return text ? text : "?";
}

static bool read_bytes(sqlite3_stmt *row, Column column, uint8_t *bytes, size_t size) {
    const void *blob = sqlite3_column_blob(row, (int)column);
    if (!blob || (size_t)sqlite3_column_bytes(row, (int)column) != size)
        return false;
    memcpy(bytes, blob, size);
    return true;
}

// Returns false if no play could have led to the row.
static bool read_game(sqlite3_stmt *row, Record *record) {
    // Serial 0 is kept for the probe.
    if (sqlite3_column_int64(row, COLUMN_SERIAL) < 1)
        return false;
    RecordColumns columns = {
        .status = read_text(row, COLUMN_STATUS),
        .stepped = sqlite3_column_int64(row, COLUMN_STEPPED),
        .attempts = sqlite3_column_int64(row, COLUMN_ATTEMPTS),
        .version = sqlite3_column_int64(row, COLUMN_VERSION),
        .expires_at = sqlite3_column_int64(row, COLUMN_EXPIRES_AT),
        .bridge = read_text(row, COLUMN_BRIDGE),
        .preset = sqlite3_column_int64(row, COLUMN_PRESET),
        .seeded = sqlite3_column_int64(row, COLUMN_SEEDED),
        .falls = read_text(row, COLUMN_FALLS),
    };
    *record = (Record){0};
    if (!read_bytes(row, COLUMN_ID, record->id, ID_SIZE))
        return false;
    if (!read_bytes(row, COLUMN_SALT, record->salt, SALT_SIZE))
        return false;
    return record_restore(record, &columns);
}

bool sqlite_rows_prepare(const Sqlite *db, WriteStatements *statements) {
    if (!query_prepare(db, insert_sql, &statements->insert))
        return false;
    if (!query_prepare(db, update_sql, &statements->update))
        return false;
    return query_prepare(db, delete_sql, &statements->delete);
}

static sqlite3_stmt *statement_for(const WriteStatements *statements, Write write) {
    if (write == WRITE_INSERT)
        return statements->insert;
    return write == WRITE_UPDATE ? statements->update : statements->delete;
}

bool sqlite_rows_write(const WriteStatements *statements, Row *row) {
    sqlite3_stmt *statement = statement_for(statements, row->write);
    BoundTexts texts;
    bind_game(statement, &row->record, &texts);
    if (row->write != WRITE_INSERT)
        sqlite3_bind_int64(statement, SERIAL_PARAMETER, row->serial);
    sqlite3_step(statement);
    if (sqlite3_reset(statement) != SQLITE_OK)
        return false;

    sqlite3 *handle = sqlite3_db_handle(statement);
    if (row->write == WRITE_INSERT)
        row->serial = sqlite3_last_insert_rowid(handle);
    bool has_vanished = row->write == WRITE_UPDATE && sqlite3_changes(handle) == 0;
    row->result = has_vanished ? ROW_VANISHED : ROW_WRITTEN;
    return true;
}

bool sqlite_rows_probe(const Sqlite *db) {
    return sqlite3_exec(db->handle, probe_sql, NULL, NULL, NULL) == SQLITE_OK;
}

bool sqlite_rows_refuse(const Sqlite *db, int64_t serial) {
    return log_error("the store %s holds an impossible game, with serial %lld", db->name,
                     (long long)serial);
}

bool sqlite_rows_delete(const Sqlite *db, int64_t serial) {
    char sql[80];
    sqlite3_snprintf(sizeof sql, sql, "DELETE FROM games WHERE serial = %lld", (long long)serial);
    return query_execute(db, sql);
}

// SQLite allows a SELECT's current row to be deleted.
static bool take_each_row(const Sqlite *db, sqlite3_stmt *select, const GameReader *reader) {
    int step = sqlite3_step(select);
    while (step == SQLITE_ROW) {
        Record record;
        int64_t serial = sqlite3_column_int64(select, COLUMN_SERIAL);
        bool may_go_on;
        if (read_game(select, &record))
            may_go_on = reader->take(reader->context, &record, serial);
        else
            may_go_on = reader->on_impossible(db, serial);
        if (!may_go_on)
            return false;
        step = sqlite3_step(select);
    }
    if (step != SQLITE_DONE)
        return query_fail(db);
    return true;
}

bool sqlite_rows_read_all(const Sqlite *db, int version, const GameReader *reader) {
    sqlite3_stmt *select;
    if (!query_prepare(db, select_sql[version], &select))
        return false;
    bool took_all = take_each_row(db, select, reader);
    sqlite3_finalize(select);
    return took_all;
}
