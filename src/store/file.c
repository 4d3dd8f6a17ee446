// The file store: the memory store, written through to SQLite.
//
// The table holds committed state only. Whatever changes nothing, a refusal too, is answered from
// it at once. The rest queues for one writer thread, which takes all that has gathered (that is
// the group commit: there is no timer), decides each change against a draft, commits, and only
// then copies the draft into the table. After an error the draft is dropped: nothing is undone.
//
// The writer alone changes the table, so it reads the table without the lock.
#include "memory.h"
#include "queue.h"
#include "sqlite/rows.h"

#include "bridge/clock.h"
#include "bridge/log.h"

#include <stdio.h>
#include <stdlib.h>

enum { BATCH_LIMIT = 1024 }; // operations in one commit, and expired games too

typedef struct {
    MemoryStore memory;
    GameFile *file;
    Queue queue;
    pthread_t writer;
    Table draft;    // the games that the open transaction has changed
    int64_t held;   // the size of the table once the draft is in it
    size_t expired; // games that the open transaction has swept
} FileStore;

static void draft(FileStore *store, const Record *record, int64_t row) {
    store->held += (row == 0) - (record->expires_at == DELETED);
    table_put(&store->draft, record, game_file_write(store->file, record, row));
}

static bool sweep(FileStore *store, int64_t now) {
    const Slot *found[BATCH_LIMIT];
    size_t count = table_expired(&store->memory.table, now, found, BATCH_LIMIT);
    for (size_t i = 0; i < count && store->expired < BATCH_LIMIT; i++) {
        Record record = found[i]->record;
        if (table_find(&store->draft, record.id))
            continue;
        record.expires_at = DELETED;
        draft(store, &record, found[i]->row);
        store->expired++;
    }
    return count > 0;
}

static bool has_room(FileStore *store, int64_t now) {
    int max_games = store->memory.base.config.max_games;
    return store->held < max_games || (sweep(store, now) && store->held < max_games);
}

// Returns whether the operation changed a game.
static bool decide(FileStore *store, StoreOp *op) {
    if (op->verb == STORE_SWEEP) {
        op->outcome = sweep(store, op->now) ? OUTCOME_CHANGED : OUTCOME_UNCHANGED;
        return false;
    }
    if (op->verb == STORE_CREATE && !has_room(store, op->now)) {
        op->outcome = OUTCOME_FULL;
        return false;
    }
    const Slot *slot = table_find(&store->draft, op->record.id);
    if (!slot)
        slot = table_find(&store->memory.table, op->record.id);
    if (!store_decide(&store->memory.base, op, slot ? &slot->record : NULL))
        return false;
    draft(store, &op->record, slot ? slot->row : 0);
    return true;
}

static void empty_draft(FileStore *store, bool committed) {
    pthread_mutex_lock(&store->memory.lock);
    // Earliest first puts the DELETED first, and new games may need their slots.
    for (const Slot *slot; (slot = table_earliest(&store->draft));) {
        if (committed)
            memory_store_keep(&store->memory, &slot->record, slot->row);
        table_remove(&store->draft, slot->record.id);
    }
    pthread_mutex_unlock(&store->memory.lock);
}

static void write_batch(FileStore *store, StoreOp *batch) {
    Store *base = &store->memory.base;
    size_t changes = 0;
    store->held = store->memory.table.count;
    store->expired = 0;
    for (StoreOp *op = batch; op; op = op->next)
        changes += decide(store, op);
    if (store->draft.count == 0) {
        if (!base->failing) {
            queue_complete(batch);
            return;
        }
        game_file_probe(store->file);
    }
    const char *error = game_file_commit(store->file);
    empty_draft(store, !error);
    if (error) {
        store_note_failure(base, error);
        queue_fail(batch);
    } else {
        store_note_commit(base, changes);
        queue_complete(batch);
    }
}

static void *run_writer(void *context) {
    FileStore *store = context;
    // On a shared core, do not interrupt an HTTP thread at the first change of its round.
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    while (!queue_is_finished(&store->queue)) {
        StoreOp *batch = queue_take(&store->queue, BATCH_LIMIT, 60 * SECOND);
        if (batch)
            write_batch(store, batch);
    }
    return NULL;
}

static StoreProgress submit(Store *base, StoreOp *op) {
    FileStore *store = (FileStore *)base;
    pthread_mutex_lock(&store->memory.lock);
    bool writes = op->verb == STORE_SWEEP || memory_store_decide(&store->memory, op);
    pthread_mutex_unlock(&store->memory.lock);
    if (!writes)
        return STORE_FINISHED;
    queue_push(&store->queue, op);
    return STORE_PENDING;
}

static void destroy(FileStore *store) {
    game_file_close(store->file);
    table_destroy(&store->draft);
    table_destroy(&store->memory.table);
    free(store);
}

static void close_store(Store *base) {
    FileStore *store = (FileStore *)base;
    queue_close(&store->queue);
    pthread_join(store->writer, NULL);
    destroy(store);
}

static bool start(FileStore *store, const StoreConfig *config) {
    uint32_t stored = 0;
    uint32_t max_games = (uint32_t)config->max_games;
    store->file = game_file_open(config->location, &stored);
    if (!store->file ||
        !memory_store_init(&store->memory, config, stored > max_games ? stored : max_games) ||
        !game_file_load(store->file, &store->memory.table) || !game_file_adopt(store->file))
        return false;
    Store *base = &store->memory.base;
    base->submit = submit;
    base->close = close_store;
    snprintf(base->name, sizeof base->name, "%s", game_file_path(store->file));
    store->queue = QUEUE_EMPTY;
    return (table_init(&store->draft, 2 * BATCH_LIMIT) &&
            pthread_create(&store->writer, NULL, run_writer, store) == 0) ||
           log_error("cannot start the store's writer: out of memory or threads");
}

Store *file_store_open(const StoreConfig *config) {
    FileStore *store = calloc(1, sizeof *store);
    if (!store)
        log_error("out of memory");
    else if (start(store, config))
        return &store->memory.base;
    else
        destroy(store);
    return NULL;
}
