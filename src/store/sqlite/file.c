// The file store: the hash table, written through to SQLite. The file is read only at the start.
#include "../memory.h"
#include "schema.h"

#include "bridge/log.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const write_sql[] = {
    [WRITE_INSERT] = "INSERT INTO games ({all @name}) VALUES ({all ?@place})",
    [WRITE_UPDATE] =
        "UPDATE games SET {changing @name = ?@place} WHERE serial = ?@next AND id = ?1",
    [WRITE_DELETE] = "DELETE FROM games WHERE serial = ?@next AND id = ?1",
};

typedef struct {
    Memory memory;
    Claim claim;
    sqlite3 *db;
    sqlite3_stmt *begin, *commit, *writes[WRITE_DELETE + 1];
    char error[256];
} File;

static bool run(sqlite3_stmt *statement) {
    sqlite3_step(statement);
    return sqlite3_reset(statement) == SQLITE_OK;
}

static void bind(sqlite3_stmt *statement, const Column *column, const Values *values) {
    int place = (int)(column - columns) + 1;
    if (column->type == TYPE_TEXT)
        sqlite3_bind_text(statement, place, column_data(column, values), -1, SQLITE_STATIC);
    else if (column->type == TYPE_ID || column->type == TYPE_BYTES)
        sqlite3_bind_blob(statement, place, column_data(column, values), (int)column->size,
                          SQLITE_STATIC);
    else
        sqlite3_bind_int64(statement, place, column_number(column, values));
}

static bool write_row(File *file, Row *row) {
    sqlite3_stmt *statement = file->writes[row->write];
    Values values;
    values_from_record(&values, &row->record);
    EACH_COLUMN(column)
        if (row->write == WRITE_INSERT || column->changes || column->type == TYPE_ID)
            bind(statement, column, &values);
    if (row->write != WRITE_INSERT)
        sqlite3_bind_int64(statement, sqlite3_bind_parameter_count(statement), row->serial);
    bool written = run(statement);
    if (row->write == WRITE_INSERT)
        row->serial = sqlite3_last_insert_rowid(file->db);
    row->in_conflict = written && row->write == WRITE_UPDATE && sqlite3_changes(file->db) == 0;
    return written;
}

static bool write_rows(File *file, Draft *draft) {
    EACH_ROW(row, draft)
        if (row->write && !write_row(file, row))
            return false;
    return true;
}

// An empty transaction commits even while writes fail, and a tiny one fits a nearly full disk.
static bool write_probe(File *file, Draft *draft) {
    return !sqlite3_exec(file->db,
                         "INSERT INTO games (serial, id, status, stepped, attempts, version,"
                         " expires_at, salt, bridge, preset)"
                         " VALUES (0, zeroblob(65536), '', 0, 0, 0, 0, x'', '', 0);"
                         "UPDATE games SET version = 1 WHERE serial = 0;"
                         "DELETE FROM games WHERE serial = 0",
                         NULL, NULL, NULL);
}

// The check before keeps our pages out of someone else's file, and the one after is the proof that
// the commit is where a restart will look for it.
static bool transact(File *file, Draft *draft, bool (*write)(File *, Draft *)) {
    if ((draft->error = claim_fault(&file->claim)))
        return false;
    if (run(file->begin) && write(file, draft) && run(file->commit))
        return !(draft->error = claim_fault(&file->claim));
    snprintf(file->error, sizeof file->error, "%s", sqlite3_errmsg(file->db));
    sqlite3_exec(file->db, "ROLLBACK", NULL, NULL, NULL); // many errors have done so already
    draft->error = file->error;
    return false;
}

static bool commit(Database *database, Draft *draft) {
    return transact((File *)database, draft, write_rows) && memory_commit(database, draft);
}

static bool probe(Database *database, Draft *draft) {
    return transact((File *)database, draft, write_probe);
}

static bool read_values(sqlite3_stmt *row, Values *values) {
    bool fits = true;
    EACH_COLUMN(column) {
        int place = (int)(column - columns) + 1;
        if (column->type == TYPE_FLAG || column->type == TYPE_NUMBER) {
            fits &= column_set_number(column, values, sqlite3_column_int64(row, place));
        } else {
            const void *data = sqlite3_column_text(row, place);
            fits &= column_set_data(column, values, data, (size_t)sqlite3_column_bytes(row, place));
        }
    }
    return fits && values_to_record(values);
}

static bool read_rows(File *file, sqlite3_stmt *rows) {
    Table *table = &file->memory.table;
    int result;
    while ((result = sqlite3_step(rows)) == SQLITE_ROW) {
        Values values = {0};
        int64_t serial = sqlite3_column_int64(rows, 0);
        if (serial < 1 || !read_values(rows, &values) || table_find(table, values.record.id) ||
            table->count == table->capacity)
            return log_error("the store %s holds an impossible game, with serial %lld",
                             file->claim.name, (long long)serial);
        table_put(table, &values.record, serial);
    }
    return result == SQLITE_DONE || format_refuse(&file->claim, file->db);
}

static bool load_table(File *file) {
    const Claim *claim = &file->claim;
    sqlite3_stmt *rows = NULL;
    bool loaded = format_prepare(claim, file->db, "SELECT serial, {all @name} FROM games", &rows) &&
                  read_rows(file, rows);
    sqlite3_finalize(rows);
    for (Write write = WRITE_INSERT; loaded && write <= WRITE_DELETE; write++)
        loaded = format_prepare(claim, file->db, write_sql[write], &file->writes[write]);
    return loaded && format_prepare(claim, file->db, "BEGIN IMMEDIATE", &file->begin) &&
           format_prepare(claim, file->db, "COMMIT", &file->commit);
}

static void close_file(Database *database) {
    File *file = (File *)database;
    if (file->db && claim_is_replaced(&file->claim)) // our log does not belong in that file
        sqlite3_db_config(file->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    for (sqlite3_stmt *statement; file->db && (statement = sqlite3_next_stmt(file->db, NULL));)
        sqlite3_finalize(statement);
    sqlite3_close(file->db);
    claim_release(&file->claim);
    table_destroy(&file->memory.table);
    free(file);
}

Database *file_open(Store *store) {
    File *file = log_allocate(sizeof *file);
    if (!file)
        return NULL;
    Database *database = &file->memory.base;
    int64_t games = 0;
    int64_t most = store->config.max_games;
    if (!claim_file(&file->claim, store->config.location) ||
        !format_open(&file->claim, &file->db, store->secret, &games) ||
        !memory_init(&file->memory, (uint32_t)(games > most ? games : most)) || !load_table(file) ||
        !format_adopt(&file->claim, file->db)) {
        close_file(database);
        return NULL;
    }
    database->commit = commit;
    database->probe = probe;
    database->close = close_file;
    snprintf(store->name, sizeof store->name, "%s", file->claim.name);
    return database;
}
