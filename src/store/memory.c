// The hash table behind one lock. Nothing waits, so every operation finishes at once.
#include "memory.h"

#include "bridge/log.h"

#include <stdlib.h>

enum { SWEEP_LIMIT = 256 }; // keeps the lock's longest hold under a millisecond

bool memory_store_decide(const MemoryStore *store, StoreOp *op) {
    const Slot *slot = table_find(&store->table, op->record.id);
    return store_decide(&store->base, op, slot ? &slot->record : NULL);
}

void memory_store_keep(MemoryStore *store, const Record *record, int64_t row) {
    if (record->expires_at == DELETED)
        table_remove(&store->table, record->id);
    else
        table_put(&store->table, record, row);
}

static int remove_expired(Table *table, int64_t now, int limit) {
    int removed = 0;
    for (const Slot *slot; removed < limit && (slot = table_earliest(table)); removed++) {
        if (slot->record.expires_at > now)
            break;
        table_remove(table, slot->record.id);
    }
    return removed;
}

static StoreProgress submit(Store *base, StoreOp *op) {
    MemoryStore *store = (MemoryStore *)base;
    Table *table = &store->table;
    pthread_mutex_lock(&store->lock);
    if (op->verb == STORE_SWEEP)
        op->outcome =
            remove_expired(table, op->now, SWEEP_LIMIT) ? OUTCOME_CHANGED : OUTCOME_UNCHANGED;
    // Each new game clears an expired one away, so the sweep need not keep up with any rate.
    else if (op->verb == STORE_CREATE && !remove_expired(table, op->now, 1) &&
             table->count == table->capacity)
        op->outcome = OUTCOME_FULL;
    else if (memory_store_decide(store, op))
        memory_store_keep(store, &op->record, 0);
    pthread_mutex_unlock(&store->lock);
    return STORE_FINISHED;
}

static size_t count(Store *base, int64_t now) {
    MemoryStore *store = (MemoryStore *)base;
    pthread_mutex_lock(&store->lock);
    size_t live = store->table.count - table_expired(&store->table, now, NULL, SIZE_MAX);
    pthread_mutex_unlock(&store->lock);
    return live;
}

static void close_store(Store *base) {
    table_destroy(&((MemoryStore *)base)->table);
    free(base);
}

bool memory_store_init(MemoryStore *store, const StoreConfig *config, uint32_t capacity) {
    *store = (MemoryStore){.base = {submit, count, close_store, *config, .name = "memory"},
                           .lock = PTHREAD_MUTEX_INITIALIZER};
    return table_init(&store->table, capacity) ||
           log_error("not enough memory for %u games; lower --max-games", capacity);
}

Store *memory_store_open(const StoreConfig *config) {
    MemoryStore *store = malloc(sizeof *store);
    if (!store)
        log_error("out of memory");
    else if (memory_store_init(store, config, (uint32_t)config->max_games))
        return &store->base;
    else
        close_store(&store->base);
    return NULL;
}
