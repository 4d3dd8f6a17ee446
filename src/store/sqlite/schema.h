// Opening the SQLite file. Only the last step changes an existing file, so one that is refused is
// left untouched. Each step logs one line if it fails.
#pragma once

#include "../columns.h"
#include "claim.h"

#include <sqlite3.h>

// Creates the tables in an empty file, checks the format, reads the secret and counts the games. An
// older format is upgraded, in a transaction that is left open.
bool format_open(const Claim *claim, sqlite3 **db, uint8_t secret[static SECRET_SIZE],
                 int64_t *games);
// Commits, and takes the file over, once its games have loaded.
bool format_adopt(Claim *claim, sqlite3 *db);

// Prepares a pattern for columns_expand.
bool format_prepare(const Claim *claim, sqlite3 *db, const char *pattern, sqlite3_stmt **statement);
// Logs SQLite's last error, and returns false.
bool format_refuse(const Claim *claim, sqlite3 *db);
