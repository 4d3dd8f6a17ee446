// Pending operations, first in and first out, on their way to a store's own threads.
#pragma once

#include "bridge/store.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    StoreOp *first, *last;
    bool closed;
} Queue;

#define QUEUE_EMPTY                                                                                \
    ((Queue){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER})

void queue_push(Queue *queue, StoreOp *op);
// Takes up to `limit` operations, linked by `next`. If there are none it waits up to `patience`
// microseconds for one, unless the queue is closed, and may return NULL.
StoreOp *queue_take(Queue *queue, size_t limit, int64_t patience);
// Promises that nothing more will be pushed, and wakes whoever waits.
void queue_close(Queue *queue);
// Closed and empty.
bool queue_is_finished(Queue *queue);

// Calls `done` for each operation of a list that queue_take returned.
void queue_complete(StoreOp *ops);
// The same, with OUTCOME_UNAVAILABLE for all.
void queue_fail(StoreOp *ops);
