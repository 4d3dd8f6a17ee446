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

// It returns false to stop, after it has logged one line.
typedef bool TakeGame(void *context, const Record *record, int64_t serial);

// Gives `take` each game of a file in that format. Logs one line and returns false on a failure or
// an impossible game.
bool sqlite_rows_read_all(const Sqlite *db, int version, TakeGame *take, void *context);
// This does the same, but deletes each impossible game, and adds their number to `*deleted`.
bool sqlite_rows_keep_possible(const Sqlite *db, int version, TakeGame *take, void *context,
                               int64_t *deleted);
// Logs that the game with that serial is impossible, and returns false.
bool sqlite_rows_refuse(const Sqlite *db, int64_t serial);
