// A store that makes every operation wait, in front of any other. The linker's --wrap puts it in
// place of store_open. $DEFER_MS lengthens the wait.
#include "../../src/store/queue.h"

#include "bridge/clock.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Store base;
    Store *inner;
    Queue queue;
    pthread_t thread;
    useconds_t delay;
} DeferringStore;

static void *run(void *context) {
    DeferringStore *store = context;
    while (!queue_is_finished(&store->queue)) {
        StoreOp *op = queue_take(&store->queue, SIZE_MAX, SECOND);
        if (op && store->delay)
            usleep(store->delay);
        for (StoreOp *next; op; op = next) {
            next = op->next;
            if (store_submit(store->inner, op) == STORE_FINISHED)
                op->done(op);
        }
    }
    return NULL;
}

static StoreProgress submit(Store *base, StoreOp *op) {
    queue_push(&((DeferringStore *)base)->queue, op);
    return STORE_PENDING;
}

static size_t count(Store *base, int64_t now) {
    Store *inner = ((DeferringStore *)base)->inner;
    return inner->count(inner, now);
}

static void close_store(Store *base) {
    DeferringStore *store = (DeferringStore *)base;
    queue_close(&store->queue);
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
                              .queue = QUEUE_EMPTY,
                              .delay = delay ? strtoul(delay, NULL, 10) * MILLISECOND : 0};
    if (!store->inner || pthread_create(&store->thread, NULL, run, store) != 0)
        abort();
    return &store->base;
}
// NOLINTEND(bugprone-reserved-identifier)
