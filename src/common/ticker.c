#include "ticker.h"
#include "clock.h"
#include "log.h"

#include <time.h>

static struct timespec time_after(int64_t microseconds) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t then = now.tv_sec * SECOND + now.tv_nsec / 1000 + microseconds;
    return (struct timespec){.tv_sec = then / SECOND, .tv_nsec = then % SECOND * 1000};
}

static void *run_ticker(void *context) {
    Ticker *ticker = context;
    bool stopped = false;
    while (!stopped) {
        int64_t pause = ticker->chore(ticker->context);
        struct timespec end_of_pause = time_after(pause);
        stopped = sem_clockwait(&ticker->stop, CLOCK_MONOTONIC, &end_of_pause) == 0;
    }
    return NULL;
}

bool ticker_start(Ticker *ticker, Chore *chore, void *context) {
    *ticker = (Ticker){.chore = chore, .context = context};
    sem_init(&ticker->stop, 0, 0);
    if (pthread_create(&ticker->thread, NULL, run_ticker, ticker) != 0) {
        ticker->chore = NULL;
        return log_error("cannot start a thread");
    }
    return true;
}

void ticker_stop(Ticker *ticker) {
    if (!ticker->chore)
        return;
    sem_post(&ticker->stop);
    pthread_join(ticker->thread, NULL);
    ticker->chore = NULL;
}
