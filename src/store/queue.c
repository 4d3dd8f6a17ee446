#include "queue.h"

#include "bridge/clock.h"

void queue_push(Queue *queue, StoreOp *op) {
    op->next = NULL;
    pthread_mutex_lock(&queue->lock);
    *(queue->first ? &queue->last->next : &queue->first) = op;
    queue->last = op;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->changed);
}

static void wait_for_change(Queue *queue, int64_t patience) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    int64_t micros = until.tv_nsec / 1000 + patience;
    until = (struct timespec){until.tv_sec + micros / SECOND, micros % SECOND * 1000};
    pthread_cond_timedwait(&queue->changed, &queue->lock, &until);
}

StoreOp *queue_take(Queue *queue, size_t limit, int64_t patience) {
    pthread_mutex_lock(&queue->lock);
    if (!queue->first && !queue->closed && patience > 0)
        wait_for_change(queue, patience);
    StoreOp *taken = queue->first;
    StoreOp **end = &taken;
    for (; *end && limit > 0; limit--)
        end = &(*end)->next;
    queue->first = *end;
    *end = NULL;
    pthread_mutex_unlock(&queue->lock);
    return taken;
}

void queue_close(Queue *queue) {
    pthread_mutex_lock(&queue->lock);
    queue->closed = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

bool queue_is_finished(Queue *queue) {
    pthread_mutex_lock(&queue->lock);
    bool finished = queue->closed && !queue->first;
    pthread_mutex_unlock(&queue->lock);
    return finished;
}

void queue_complete(StoreOp *ops) {
    for (StoreOp *next; ops; ops = next) {
        next = ops->next; // `done` gives the operation back to its owner
        ops->done(ops);
    }
}

void queue_fail(StoreOp *ops) {
    for (StoreOp *op = ops; op; op = op->next)
        op->outcome = OUTCOME_UNAVAILABLE;
    queue_complete(ops);
}
