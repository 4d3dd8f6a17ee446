// The statements on PostgreSQL's games. After a failure, the link's connection says why.
#pragma once

#include "../database.h"
#include "link.h"

// These do what the calls of the same names in database.h describe.
bool pg_rows_add_expired(Link *link, Draft *draft, int64_t now);
bool pg_rows_load(Link *link, Draft *draft);
bool pg_rows_commit(Link *link, Draft *draft);
bool pg_rows_probe(Link *link);
// After a failure, this finds none.
size_t pg_rows_find_changed(Link *link, GameVersion *games, size_t count);

// Returns a statement that declares the cursor "games", over every game of a store in that format.
const char *pg_rows_declare_cursor_sql(int version);
// Reads a game from the result of that cursor. Returns false if no play could have led to the row.
// The record's id, version and expiry are set even then.
bool pg_rows_read_game(const Statement *select, int row, Record *record);
// Makes the statement an insert, and adds a game to it.
void pg_rows_bind_insert(Statement *statement, const Record *record);

// Counts all the games, and those of them that have expired. It reads every row.
bool pg_rows_count(Link *link, int64_t now, int64_t *held, int64_t *expired);
