// The tables of a store's file. Each function logs one line and returns false if it fails.
#pragma once

#include "../format.h"
#include "../record.h"
#include "query.h"

// Reads the format's version, and checks that this release knows it and that the file is not
// damaged. An empty file has version 0.
bool sqlite_schema_check(const Sqlite *db, int *version);
// Brings the tables from that version to FORMAT_VERSION, inside the caller's transaction. If that
// version has no secret, the file gets this one.
bool sqlite_schema_upgrade(const Sqlite *db, int version, const uint8_t secret[static SECRET_SIZE]);
bool sqlite_schema_require_secret(const Sqlite *db, uint8_t secret[static SECRET_SIZE]);

// Unlike the others, this one fails without a word.
bool sqlite_schema_read_secret(const Sqlite *db, uint8_t secret[static SECRET_SIZE]);
