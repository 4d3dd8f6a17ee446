// The hash table as a database. The file store is this, written through to SQLite.
#pragma once

#include "database.h"
#include "table.h"

#include <pthread.h>

typedef struct {
    Database base;
    // The table holds committed games only. Only `commit` changes it, so the thread that commits
    // reads it without the lock.
    pthread_mutex_t lock;
    Table table;
} Memory;

// Makes a database that cannot block. Logs one line and returns false on failure.
bool memory_init(Memory *memory, uint32_t capacity);
bool memory_add_expired(Database *database, Draft *draft, int64_t now);
// Brings the table into line with the results of the draft's rows.
void memory_apply(Memory *memory, const Draft *draft);
