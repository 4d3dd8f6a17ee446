// The tables in PostgreSQL and the statements on them. After -1, the link's `error` says why.
#pragma once

#include "link.h"

#include "bridge/record.h"

// Creates the tables if they are missing, and checks their format. Logs one line if it fails.
bool pg_games_prepare(PgLink *link);

// Each returns the number of games that it read or changed, or -1.
int64_t pg_games_select(PgLink *link, const uint8_t id[static ID_SIZE], Record *record);
int64_t pg_games_insert(PgLink *link, const Record *record);
// Stores or, if DELETED, removes the game, provided that it is still at `version`.
int64_t pg_games_replace(PgLink *link, const Record *record, int32_t version);
// Removes a bounded number of expired games.
int64_t pg_games_sweep(PgLink *link, int64_t now);
int64_t pg_games_count(PgLink *link, int64_t now);
