// A store that makes every operation wait, in front of any other. The linker's --wrap puts it in
// place of store_open. $DEFER_MS lengthens the wait.
#include "../../src/store/op_queue.h"

#include "common/clock.h"
#include "store/store.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Store base;
    Store *inner;
    useconds_t delay;
    pthread_t thread;

    pthread_mutex_t lock; // This guards the members below.
    pthread_cond_t changed;
    OpQueue waiting;
    bool is_closing;
} DeferringStore;

// Waits for operations, and takes them all. The queue is empty only when the store is closing.
static OpQueue take_waiting(DeferringStore *store) {
    OpQueue taken = {0};
    pthread_mutex_lock(&store->lock);
    while (op_queue_is_empty(&store->waiting) && !store->is_closing)
        pthread_cond_wait(&store->changed, &store->lock);
    op_queue_move(&store->waiting, &taken);
    pthread_mutex_unlock(&store->lock);
    return taken;
}

static void *pass_operations_on(void *context) {
    DeferringStore *store = context;
    for (;;) {
        OpQueue taken = take_waiting(store);
        if (op_queue_is_empty(&taken))
            return NULL;
        if (store->delay > 0)
            usleep(store->delay);
        while (!op_queue_is_empty(&taken)) {
            StoreOp *op = op_queue_pop(&taken);
            StoreProgress progress = store_submit(store->inner, op);
            if (progress == STORE_FINISHED)
                op->done(op);
        }
    }
}

static StoreProgress submit(Store *base, StoreOp *op) {
    DeferringStore *store = (DeferringStore *)base;
    pthread_mutex_lock(&store->lock);
    op_queue_push(&store->waiting, op);
    pthread_cond_signal(&store->changed);
    pthread_mutex_unlock(&store->lock);
    return STORE_PENDING;
}

static size_t count(Store *base, int64_t now) {
    DeferringStore *store = (DeferringStore *)base;
    return store->inner->count(store->inner, now);
}

static void close_store(Store *base) {
    DeferringStore *store = (DeferringStore *)base;
    pthread_mutex_lock(&store->lock);
    store->is_closing = true;
    pthread_cond_signal(&store->changed);
    pthread_mutex_unlock(&store->lock);
    pthread_join(store->thread, NULL);
    store->inner->close(store->inner);
    free(store);
}

static useconds_t chosen_delay(void) {
    const char *milliseconds = getenv("DEFER_MS");
    if (!milliseconds)
        return 0;
    return strtoul(milliseconds, NULL, 10) * MILLISECOND;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
Store *__real_store_open(const StoreConfig *config);
Store *__wrap_store_open(const StoreConfig *config);

Store *__wrap_store_open(const StoreConfig *config) {
    Store *inner = __real_store_open(config);
    DeferringStore *store = calloc(1, sizeof *store);
    if (!inner || !store)
        abort();
    store->base.submit = submit;
    store->base.count = count;
    store->base.close = close_store;
    store->base.config = *config;
    snprintf(store->base.name, sizeof store->base.name, "deferring");
    pthread_mutex_init(&store->base.secret_lock, NULL);
    memcpy(store->base.secret, inner->secret, SECRET_SIZE);
    store->inner = inner;
    store->delay = chosen_delay();
    pthread_mutex_init(&store->lock, NULL);
    pthread_cond_init(&store->changed, NULL);
    int error = pthread_create(&store->thread, NULL, pass_operations_on, store);
    if (error != 0)
        abort();
    return &store->base;
}
// NOLINTEND(bugprone-reserved-identifier)
