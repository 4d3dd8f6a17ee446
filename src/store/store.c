// Sends each operation the shortest way that keeps the promises of store.h:
//
//   a watch                                           to the watchers
//   one that changes nothing, on games in memory      answered at once from the committed game
//   any other, if the database can block              to a lane
//   any other, if it cannot                           run as a batch of one, under a lock
#include "batch.h"
#include "lanes.h"

#include "common/log.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
    Store base;
    Database *database;
    Watchers *watchers;
    Lanes *lanes; // only if the database can block
    pthread_mutex_t batch_lock;
    Batch batch; // only if it cannot
} DatabaseStore;

// Returns whether the operation changes nothing, and now has its result.
static bool answer_from_memory(DatabaseStore *store, StoreOp *op) {
    if (op->verb == STORE_CREATE || op->verb == STORE_SWEEP)
        return false;
    Record stored;
    bool found = store->database->peek(store->database, op->record.id, &stored);
    if (found && stored.expires_at <= op->now)
        return false; // An expired game has to be deleted first.
    batch_decide(&store->base.config, op, found ? &stored : NULL);
    return op->outcome != OUTCOME_CHANGED;
}

static void run_batch_of_one(DatabaseStore *store, StoreOp *op) {
    Job *job = &store->batch.jobs[0];
    pthread_mutex_lock(&store->batch_lock);
    job->op = *op;
    do
        batch_run(&store->batch);
    while (job->must_retry);
    *op = job->op;
    pthread_mutex_unlock(&store->batch_lock);
    if (op->outcome == OUTCOME_CHANGED)
        watchers_wake(store->watchers, op->record.id);
}

static StoreProgress submit(Store *base, StoreOp *op) {
    DatabaseStore *store = (DatabaseStore *)base;
    if (op->verb == STORE_WATCH) {
        watchers_add(store->watchers, op);
        return STORE_PENDING;
    }
    if (op->verb == STORE_DISMISS_WATCHERS) {
        watchers_dismiss(store->watchers);
        op->outcome = OUTCOME_UNCHANGED;
        return STORE_FINISHED;
    }
    if (store->database->is_in_memory && answer_from_memory(store, op))
        return STORE_FINISHED;
    if (store->database->can_block) {
        lanes_submit(store->lanes, op);
        return STORE_PENDING;
    }
    run_batch_of_one(store, op);
    return STORE_FINISHED;
}

static size_t count_games(Store *base, int64_t now) {
    Database *database = ((DatabaseStore *)base)->database;
    return (size_t)database->count_live(database, now);
}

// The watchers' last reads need the lanes, and the lanes wake the watchers to the end.
static void close_store(Store *base) {
    DatabaseStore *store = (DatabaseStore *)base;
    if (store->watchers)
        watchers_stop(store->watchers);
    if (store->lanes)
        lanes_stop(store->lanes);
    watchers_free(store->watchers);
    if (store->database)
        store->database->close(store->database);
    free(store);
}

static bool start_store(DatabaseStore *store, OpenDatabase *open_database) {
    store->database = open_database(&store->base);
    if (!store->database)
        return false;
    store->watchers = watchers_start(&store->base, store->database);
    if (!store->watchers)
        return false;
    if (store->database->can_block) {
        store->lanes = lanes_start(&store->base, store->database, store->watchers);
        return store->lanes != NULL;
    }
    pthread_mutex_init(&store->batch_lock, NULL);
    store->batch.config = &store->base.config;
    store->batch.database = store->database;
    store->batch.count = 1;
    return true;
}

Store *store_open_database(const StoreConfig *config, OpenDatabase *open_database) {
    DatabaseStore *store = calloc_or_log(1, sizeof *store);
    if (!store)
        return NULL;
    store->base.submit = submit;
    store->base.count = count_games;
    store->base.close = close_store;
    store->base.config = *config;
    pthread_mutex_init(&store->base.secret_lock, NULL);
    if (!start_store(store, open_database)) {
        close_store(&store->base);
        return NULL;
    }
    return &store->base;
}

Store *store_open(const StoreConfig *config) {
    switch (store_kind(config->location)) {
    case STORE_MEMORY:
        return store_open_database(config, memory_open);
    case STORE_POSTGRES:
        return store_open_database(config, postgres_open);
    case STORE_FILE:
    case STORE_UNKNOWN: // This is a file with an odd name, which has gone since it was checked.
        break;
    }
    return store_open_database(config, file_open);
}
