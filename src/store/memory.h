// The memory store, which the file store is built on.
#pragma once

#include "backend.h"
#include "table.h"

#include <pthread.h>

typedef struct {
    Store base;
    pthread_mutex_t lock; // guards the table
    Table table;
} MemoryStore;

// Logs one line and returns false on failure.
bool memory_store_init(MemoryStore *store, const StoreConfig *config, uint32_t capacity);
// These two need the lock: store_decide on the game in the table, and storing what it decided.
bool memory_store_decide(const MemoryStore *store, StoreOp *op);
void memory_store_keep(MemoryStore *store, const Record *record, int64_t row);
