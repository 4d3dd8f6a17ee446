// A store that makes every operation wait, in front of any other. The linker's --wrap puts it in
// place of store_open. $DEFER_MS lengthens the wait.
#include "bridge/clock.h"
#include "bridge/store.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Store base;
    Store *inner;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    StoreOp *first, **end;
    bool closed;
    pthread_t thread;
    useconds_t delay;
} DeferringStore;

// Waits for operations, and takes them all. NULL once it is closed.
static StoreOp *take(DeferringStore *store) {
    pthread_mutex_lock(&store->lock);
    while (!store->first && !store->closed)
        pthread_cond_wait(&store->changed, &store->lock);
    StoreOp *ops = store->first;
    *(store->end = &store->first) = NULL;
    pthread_mutex_unlock(&store->lock);
    return ops;
}

static void *run(void *context) {
    DeferringStore *store = context;
    for (StoreOp *op; (op = take(store));) {
        if (store->delay)
            usleep(store->delay);
        for (StoreOp *next; op; op = next) {
            next = op->next;
            if (store_submit(store->inner, op) == STORE_FINISHED)
                op->done(op);
        }
    }
    return NULL;
}

// NULL closes it.
static StoreProgress submit(Store *base, StoreOp *op) {
    DeferringStore *store = (DeferringStore *)base;
    pthread_mutex_lock(&store->lock);
    if (op) {
        *store->end = op;
        *(store->end = &op->next) = NULL;
    }
    store->closed |= !op;
    pthread_cond_signal(&store->changed);
    pthread_mutex_unlock(&store->lock);
    return STORE_PENDING;
}

static size_t count(Store *base, int64_t now) {
    Store *inner = ((DeferringStore *)base)->inner;
    return inner->count(inner, now);
}

static void close_store(Store *base) {
    DeferringStore *store = (DeferringStore *)base;
    submit(base, NULL);
    pthread_join(store->thread, NULL);
    store->inner->close(store->inner);
    free(store);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
Store *__real_store_open(const StoreConfig *config);
Store *__wrap_store_open(const StoreConfig *config);

Store *__wrap_store_open(const StoreConfig *config) {
    const char *delay = getenv("DEFER_MS");
    DeferringStore *store = malloc(sizeof *store);
    if (!store)
        abort();
    *store = (DeferringStore){.base = {submit, count, close_store, *config, .name = "deferring"},
                              .inner = __real_store_open(config),
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .changed = PTHREAD_COND_INITIALIZER,
                              .end = &store->first,
                              .delay = delay ? strtoul(delay, NULL, 10) * MILLISECOND : 0};
    if (!store->inner || pthread_create(&store->thread, NULL, run, store) != 0)
        abort();
    memcpy(store->base.secret, store->inner->secret, SECRET_SIZE);
    return &store->base;
}
// NOLINTEND(bugprone-reserved-identifier)
