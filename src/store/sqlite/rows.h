// The SQLite file under the file store: its lock, its format and its rows. For one thread at a
// time.
#pragma once

#include "../table.h"

#include <limits.h>

typedef struct GameFile GameFile;

// Opening is three steps, and only the last changes an existing file. Each logs one line if it
// fails. The first creates the file if need be, locks it, and checks that it is ours and sound.
GameFile *game_file_open(const char *location, uint32_t *games);
bool game_file_load(GameFile *file, Table *table);
bool game_file_adopt(GameFile *file);
void game_file_close(GameFile *file);

const char *game_file_path(const GameFile *file);

// A transaction starts with its first write. After an error, writes do nothing and the commit
// fails, so that callers check once.

// Adds a game if `row` is 0, removes a DELETED one, or else updates it. Returns its row.
int64_t game_file_write(GameFile *file, const Record *record, int64_t row);
// Writes more than a usual commit does, to no lasting effect.
void game_file_probe(GameFile *file);
// Returns NULL once the transaction is on disk, or the reason that it was rolled back.
const char *game_file_commit(GameFile *file);
