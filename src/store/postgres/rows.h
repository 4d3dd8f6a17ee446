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

// Counts all the games, and those of them that have expired. It reads every row.
bool pg_rows_count(Link *link, int64_t now, int64_t *held, int64_t *expired);
