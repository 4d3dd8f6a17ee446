// SQL that runs once, outside any batch. Each function logs one line and returns false if it fails.
#pragma once

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    sqlite3 *handle;
    const char *name;    // the file's name, for messages
    const char *purpose; // It completes "cannot ... NAME" in a message: "load the store", say.
} Sqlite;

// The handle needs query_close, even if this fails.
bool query_open(Sqlite *db, const char *path, int flags);
void query_close(Sqlite *db);

// Closing the last handle on a file normally folds its WAL into it, and removes the WAL.
void query_set_checkpoint_on_close(const Sqlite *db, bool checkpoints);

bool query_execute(const Sqlite *db, const char *sql);
bool query_prepare(const Sqlite *db, const char *sql, sqlite3_stmt **statement);
// Runs a query whose result is one number.
bool query_number(const Sqlite *db, const char *sql, int64_t *number);
// Logs SQLite's last error.
bool query_fail(const Sqlite *db);
