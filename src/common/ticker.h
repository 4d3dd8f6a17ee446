// A thread that does one chore again and again.
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdint.h>

// Does the chore once, and returns the microseconds to pause before the next time.
typedef int64_t Chore(void *context);

typedef struct {
    Chore *chore; // NULL unless the thread is running
    void *context;
    pthread_t thread;
    sem_t stop;
} Ticker;

// Logs one line if it fails.
bool ticker_start(Ticker *ticker, Chore *chore, void *context);
// Waits for a chore that is under way. It is safe on a ticker that is zeroed, or failed to start.
void ticker_stop(Ticker *ticker);
