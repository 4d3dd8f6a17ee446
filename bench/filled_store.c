// Fills the store with $FILL games as the server starts, as if they had been created evenly over
// the last --ttl seconds. The linker's --wrap puts this in place of store_open.
#include "common/clock.h"
#include "store/store.h"

#include <semaphore.h>
#include <stdlib.h>

enum { AT_ONCE = 1000 };

static sem_t completions;

static void on_done(StoreOp *op) {
    sem_post(&completions);
}

static void fill(Store *store, int64_t games) {
    static StoreOp ops[AT_ONCE];
    int64_t ttl = store->config.ttl;
    int64_t start = clock_now() - ttl + 1;
    int64_t made = 0;
    while (made < games) {
        int pending = 0;
        for (int i = 0; i < AT_ONCE && made < games; i++) {
            made++;
            ops[i] = (StoreOp){.verb = STORE_CREATE,
                               .now = start + made * ttl / games,
                               .record = record_random(BRIDGE_MAX_SIZE),
                               .done = on_done};
            StoreProgress progress = store_submit(store, &ops[i]);
            if (progress == STORE_PENDING)
                pending++;
        }
        for (int i = 0; i < pending; i++)
            sem_wait(&completions);
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
Store *__real_store_open(const StoreConfig *config);
Store *__wrap_store_open(const StoreConfig *config);

Store *__wrap_store_open(const StoreConfig *config) {
    const char *games = getenv("FILL");
    Store *store = __real_store_open(config);
    sem_init(&completions, 0, 0);
    if (store && games)
        fill(store, strtoll(games, NULL, 10));
    return store;
}
// NOLINTEND(bugprone-reserved-identifier)
