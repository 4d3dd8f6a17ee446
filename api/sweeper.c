#include "sweeper.h"

#include "bridge/clock.h"

#include <unistd.h>

#define BUSY_PAUSE (10 * MILLISECOND) // while there is more to remove
#define IDLE_PAUSE SECOND

static void on_done(StoreOp *op) {
    ((Sweeper *)op)->pending = false;
}

static int64_t time_left(const Sweeper *sweeper) {
    int64_t pause = sweeper->op.outcome == OUTCOME_CHANGED ? BUSY_PAUSE : IDLE_PAUSE;
    return sweeper->started_at + pause - clock_ticks();
}

int sweeper_tick(Sweeper *sweeper, Store *store) {
    if (!sweeper->pending && time_left(sweeper) <= 0) {
        sweeper->op = (StoreOp){.verb = STORE_SWEEP, .now = clock_now(), .done = on_done};
        sweeper->started_at = clock_ticks();
        sweeper->pending = true;
        if (store_submit(store, &sweeper->op) == STORE_FINISHED)
            sweeper->pending = false;
    }
    int64_t left = sweeper->pending ? BUSY_PAUSE : time_left(sweeper);
    return left > 0 ? (int)(left / MILLISECOND) + 1 : 0;
}

void sweeper_finish(const Sweeper *sweeper) {
    while (sweeper->pending)
        usleep(MILLISECOND);
}
