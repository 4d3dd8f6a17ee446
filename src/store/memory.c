#include "memory.h"

#include "common/log.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

bool memory_add_expired(Database *database, Draft *draft, int64_t now) {
    const Memory *memory = (Memory *)database;
    const Slot *expired[SWEEP_LIMIT];
    size_t count = table_expired(&memory->table, now, expired, SWEEP_LIMIT);
    for (size_t i = 0; i < count; i++)
        draft_row(draft, expired[i]->record.id);
    return true;
}

static bool load(Database *database, Draft *draft) {
    const Memory *memory = (Memory *)database;
    for (size_t i = 0; i < draft->count; i++) {
        Row *row = &draft->rows[i];
        const Slot *slot = table_find(&memory->table, row->record.id);
        if (slot) {
            row->found = true;
            row->record = slot->record;
            row->serial = slot->serial;
        }
    }
    return true;
}

// The batch has made sure that there is room for the new games.
void memory_apply(Memory *memory, const Draft *draft) {
    pthread_mutex_lock(&memory->lock);
    for (size_t i = 0; i < draft->count; i++) {
        const Row *row = &draft->rows[i];
        if (row->write == WRITE_DELETE || row->result == ROW_VANISHED)
            table_remove(&memory->table, row->record.id);
        else if (row->result == ROW_WRITTEN)
            table_put(&memory->table, &row->record, row->serial);
    }
    pthread_mutex_unlock(&memory->lock);
}

static bool commit(Database *database, Draft *draft) {
    for (size_t i = 0; i < draft->count; i++) {
        if (draft->rows[i].write != WRITE_NONE)
            draft->rows[i].result = ROW_WRITTEN;
    }
    memory_apply((Memory *)database, draft);
    return true;
}

static bool peek(Database *database, const uint8_t *id, Record *record) {
    Memory *memory = (Memory *)database;
    pthread_mutex_lock(&memory->lock);
    const Slot *slot = table_find(&memory->table, id);
    if (slot)
        *record = slot->record;
    pthread_mutex_unlock(&memory->lock);
    return slot != NULL;
}

static int64_t count_held(Database *database) {
    const Memory *memory = (Memory *)database;
    return memory->table.count;
}

static int64_t count_live(Database *database, int64_t now) {
    Memory *memory = (Memory *)database;
    pthread_mutex_lock(&memory->lock);
    int64_t count = table_live(&memory->table, now);
    pthread_mutex_unlock(&memory->lock);
    return count;
}

static void close_memory(Database *database) {
    Memory *memory = (Memory *)database;
    table_destroy(&memory->table);
    free(memory);
}

bool memory_init(Memory *memory, uint32_t capacity) {
    memory->base = (Database){
        .is_in_memory = true,
        .begin_sweep = memory_add_expired,
        .load = load,
        .commit = commit,
        .peek = peek,
        .count_held = count_held,
        .count_live = count_live,
        .close = close_memory,
    };
    pthread_mutex_init(&memory->lock, NULL);
    if (!table_init(&memory->table, capacity))
        return log_error("not enough memory for %u games; lower --max-games", capacity);
    return true;
}

Database *memory_open(Store *store) {
    Memory *memory = calloc_or_log(1, sizeof *memory);
    if (!memory)
        return NULL;
    if (!memory_init(memory, (uint32_t)store->config.max_games)) {
        close_memory(&memory->base);
        return NULL;
    }
    stpcpy(store->name, "memory");
    randombytes_buf(store->secret, SECRET_SIZE);
    return &memory->base;
}
