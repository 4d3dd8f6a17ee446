// The statements on a file's games.
#pragma once

#include "../draft.h"
#include "query.h"

// These are prepared once. Closing their handle frees them.
typedef struct {
    sqlite3_stmt *insert;
    sqlite3_stmt *update;
    sqlite3_stmt *delete;
} WriteStatements;

// Logs one line and returns false on failure.
bool sqlite_rows_prepare(const Sqlite *db, WriteStatements *statements);

// These two run inside the caller's transaction. After a failure, sqlite3_errmsg says why.
// Makes the row's write, and sets its `result`. An insert sets its `serial` too.
bool sqlite_rows_write(const WriteStatements *statements, Row *row);
// Really writes, to no lasting effect.
bool sqlite_rows_probe(const Sqlite *db);

// What to do with a row that no play could have led to. It returns false to stop, after it has
// logged one line.
typedef bool OnImpossible(const Sqlite *db, int64_t serial);

OnImpossible sqlite_rows_refuse;
OnImpossible sqlite_rows_delete;

typedef struct {
    // This too returns false to stop, after it has logged one line.
    bool (*take)(void *context, const Record *record, int64_t serial);
    void *context;
    OnImpossible *on_impossible;
} GameReader;

// Gives the reader each game of a file in that format. Logs one line and returns false on failure.
bool sqlite_rows_read_all(const Sqlite *db, int version, const GameReader *reader);
