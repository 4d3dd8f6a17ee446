// Sends each operation the shortest way that keeps the promises of bridge/store.h.
#include "batch.h"
#include "lanes.h"

#include "bridge/log.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
    Store base;
    Database *database;
    Watchers *watchers;
    Lanes *lanes; // NULL for memory, which never waits, and so runs a batch of one under a lock
    pthread_mutex_t lock;
    Batch batch;
} BatchStore;

// Whatever changes nothing, a refusal too, needs only the committed game.
static bool answer_at_once(BatchStore *store, StoreOp *op) {
    Database *database = store->database;
    if (!database->peek || op->verb == STORE_CREATE || op->verb == STORE_SWEEP)
        return false;
    Record stored;
    bool found = database->peek(database, op->record.id, &stored);
    return (!found || stored.expires_at > op->now) &&
           !store_decide(&store->base.config, op, found ? &stored : NULL);
}

static void run_inline(BatchStore *store, StoreOp *op) {
    pthread_mutex_lock(&store->lock);
    store->batch.jobs[0].op = *op;
    batch_run(&store->batch);
    *op = store->batch.jobs[0].op;
    pthread_mutex_unlock(&store->lock);
    if (op->outcome == OUTCOME_CHANGED)
        watchers_wake(store->watchers, op->record.id);
}

static StoreProgress submit(Store *base, StoreOp *op) {
    BatchStore *store = (BatchStore *)base;
    if (op->verb == STORE_WATCH) {
        watchers_add(store->watchers, op);
        return STORE_PENDING;
    }
    if (op->verb == STORE_DISMISS_WATCHERS) {
        watchers_dismiss(store->watchers);
        op->outcome = OUTCOME_UNCHANGED;
    } else if (!answer_at_once(store, op)) {
        if (store->lanes) {
            lanes_submit(store->lanes, op);
            return STORE_PENDING;
        }
        run_inline(store, op);
    }
    return STORE_FINISHED;
}

static size_t count(Store *base, int64_t now) {
    Database *database = ((BatchStore *)base)->database;
    return (size_t)database->live(database, now);
}

static void close_store(Store *base) {
    BatchStore *store = (BatchStore *)base;
    if (store->watchers)
        watchers_stop(store->watchers);
    if (store->lanes)
        lanes_stop(store->lanes);
    free(store->watchers);
    if (store->database)
        store->database->close(store->database);
    free(store);
}

Store *store_open(const StoreConfig *config) {
    static Database *(*const open_database[])(Store *) = {
        [STORE_MEMORY] = memory_open, [STORE_FILE] = file_open, [STORE_POSTGRES] = postgres_open};
    StoreKind kind = store_kind(config->location);
    BatchStore *store =
        store_check_location(config->location, "the store") ? log_allocate(sizeof *store) : NULL;
    if (!store)
        return NULL;
    store->base = (Store){submit, count, close_store, .config = *config};
    pthread_mutex_init(&store->lock, NULL);
    store->batch.config = &store->base.config;
    store->batch.count = 1;
    store->batch.database = store->database = open_database[kind](&store->base);
    if (store->database && (store->watchers = watchers_start(&store->base, store->database)) &&
        (kind == STORE_MEMORY ||
         (store->lanes = lanes_start(&store->base, store->database, store->watchers))))
        return &store->base;
    close_store(&store->base);
    return NULL;
}
