#include "memory.h"

#include "bridge/log.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

static bool add_expired(Database *database, Draft *draft, int64_t now) {
    const Slot *found[SWEEP_LIMIT];
    size_t count = table_expired(&((Memory *)database)->table, now, found, SWEEP_LIMIT);
    while (count > 0)
        draft_row(draft, found[--count]->record.id);
    return true;
}

static bool load(Database *database, Draft *draft) {
    EACH_ROW(row, draft) {
        const Slot *slot = table_find(&((Memory *)database)->table, row->record.id);
        if ((row->found = slot)) {
            row->record = slot->record;
            row->serial = slot->row;
        }
    }
    return true;
}

bool memory_commit(Database *database, Draft *draft) {
    Memory *memory = (Memory *)database;
    pthread_mutex_lock(&memory->lock);
    // These go first, since new games may need their slots. In the file, the only conflict is with
    // a row that is gone.
    EACH_ROW(row, draft)
        if (row->write == WRITE_DELETE || row->in_conflict)
            table_remove(&memory->table, row->record.id);
    EACH_ROW(row, draft)
        if ((row->write == WRITE_INSERT || row->write == WRITE_UPDATE) && !row->in_conflict)
            table_put(&memory->table, &row->record, row->serial);
    pthread_mutex_unlock(&memory->lock);
    return true;
}

static bool peek(Database *database, const uint8_t *id, Record *record) {
    Memory *memory = (Memory *)database;
    pthread_mutex_lock(&memory->lock);
    const Slot *slot = table_find(&memory->table, id);
    if (slot)
        *record = slot->record;
    pthread_mutex_unlock(&memory->lock);
    return slot;
}

static int64_t held(Database *database) {
    return ((Memory *)database)->table.count;
}

static int64_t live(Database *database, int64_t now) {
    Memory *memory = (Memory *)database;
    pthread_mutex_lock(&memory->lock);
    int64_t count = table_live(&memory->table, now);
    pthread_mutex_unlock(&memory->lock);
    return count;
}

static void close_memory(Database *database) {
    table_destroy(&((Memory *)database)->table);
    free(database);
}

bool memory_init(Memory *memory, uint32_t capacity) {
    *memory =
        (Memory){{add_expired, load, memory_commit, NULL, peek, held, live, close_memory, NULL},
                 .lock = PTHREAD_MUTEX_INITIALIZER};
    return table_init(&memory->table, capacity) ||
           log_error("not enough memory for %u games; lower --max-games", capacity);
}

Database *memory_open(Store *store) {
    Memory *memory = log_allocate(sizeof *memory);
    stpcpy(store->name, "memory");
    randombytes_buf(store->secret, SECRET_SIZE);
    if (memory && !memory_init(memory, (uint32_t)store->config.max_games)) {
        close_memory(&memory->base);
        return NULL;
    }
    return (Database *)memory;
}
