// Replaces all that a database holds, in one transaction. The steps come in the order in which they
// are declared. Each logs one line and returns false if it fails, and nothing has then changed.
#pragma once

#include "../record.h"
#include "connection.h"

typedef struct {
    PgConnection connection;
    char name[PG_NAME_SIZE];
    Statement insert; // It holds the games that have not yet been sent.
    int unsent;
} PgImport;

// Either way, it needs pg_import_close.
bool pg_import_open(PgImport *import, const char *url);
// This can be called before the lock, and after it.
bool pg_import_count_games(PgImport *import, int64_t *games);
// Begins the transaction, makes or upgrades the tables, and keeps every server out of them.
bool pg_import_lock(PgImport *import);
// Empties the store, and gives it that secret.
bool pg_import_reset(PgImport *import, const uint8_t secret[static SECRET_SIZE]);
bool pg_import_add(PgImport *import, const Record *record);
// This commits only if the table has that many games.
bool pg_import_commit(PgImport *import, int64_t games);
void pg_import_close(PgImport *import);
