#include "bridge/ticker.h"

#include "bridge/clock.h"
#include "bridge/log.h"

#include <time.h>

static void *run(void *context) {
    Ticker *ticker = context;
    struct timespec until;
    do {
        int64_t pause = ticker->chore(ticker->context);
        int64_t end = clock_ticks() + pause;
        until = (struct timespec){end / SECOND, end % SECOND * 1000};
    } while (sem_clockwait(&ticker->stop, CLOCK_MONOTONIC, &until) != 0);
    return NULL;
}

bool ticker_start(Ticker *ticker, Chore *chore, void *context) {
    *ticker = (Ticker){.chore = chore, .context = context};
    sem_init(&ticker->stop, 0, 0);
    if (pthread_create(&ticker->thread, NULL, run, ticker) == 0)
        return true;
    ticker->chore = NULL;
    return log_error("cannot start a thread");
}

void ticker_stop(Ticker *ticker) {
    if (!ticker->chore)
        return;
    sem_post(&ticker->stop);
    pthread_join(ticker->thread, NULL);
    ticker->chore = NULL;
}
