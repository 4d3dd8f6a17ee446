#include "lane.h"
#include "health.h"

#include "common/clock.h"
#include "common/log.h"

#include <unistd.h>

#define RETRY_PAUSE_STEP (MILLISECOND / 4)
#define LONGEST_RETRY_PAUSE (10 * MILLISECOND)

void lane_push(Lane *lane, StoreOp *op) {
    pthread_mutex_lock(&lane->lock);
    op_queue_push(&lane->queue, op);
    pthread_mutex_unlock(&lane->lock);
    pthread_cond_signal(&lane->has_work);
}

// Waits for operations, and makes a batch of them. Returns false once the lane is closed and empty.
static bool take_batch(Lane *lane) {
    Batch *batch = &lane->batch;
    pthread_mutex_lock(&lane->lock);
    while (op_queue_is_empty(&lane->queue) && lane->is_open)
        pthread_cond_wait(&lane->has_work, &lane->lock);
    batch->count = 0;
    while (!op_queue_is_empty(&lane->queue) && batch->count < BATCH_LIMIT) {
        StoreOp *op = op_queue_pop(&lane->queue);
        batch->jobs[batch->count] = (Job){.op = *op, .original = op};
        batch->count++;
    }
    lane->is_busy = batch->count > 0;
    lane->batch_started_at = clock_ticks();
    pthread_mutex_unlock(&lane->lock);
    return batch->count > 0;
}

// Takes each job's original back, unless its deadline has answered it already.
static void collect_originals(Batch *batch, OpQueue *settled, OpQueue *retries) {
    for (size_t i = 0; i < batch->count; i++) {
        Job *job = &batch->jobs[i];
        StoreOp *original = job->original;
        if (!original)
            continue;
        job->original = NULL;
        if (job->must_retry) {
            op_queue_push(retries, original);
        } else {
            original->record = job->op.record;
            original->outcome = job->op.outcome;
            op_queue_push(settled, original);
        }
    }
}

static void wake_watchers(const Lane *lane) {
    for (size_t i = 0; i < lane->batch.count; i++) {
        const StoreOp *op = &lane->batch.jobs[i].op;
        if (op->outcome == OUTCOME_CHANGED)
            watchers_wake(lane->config.watchers, op->record.id);
    }
}

// Answers the jobs that are settled, and queues the others again. Returns whether the lane has
// nothing to do but to retry those.
static bool finish_batch(Lane *lane) {
    OpQueue settled = {0};
    OpQueue retries = {0};
    pthread_mutex_lock(&lane->lock);
    collect_originals(&lane->batch, &settled, &retries);
    lane->is_busy = false;
    bool has_new_work = !op_queue_is_empty(&lane->queue);
    pthread_mutex_unlock(&lane->lock);

    bool only_retries = lane == lane->config.write_lane && !op_queue_is_empty(&retries) &&
                        op_queue_is_empty(&settled) && !has_new_work;
    while (!op_queue_is_empty(&retries))
        lane_push(lane->config.write_lane, op_queue_pop(&retries));
    store_complete(settled.first);
    wake_watchers(lane);
    return only_retries;
}

// A lost race is retried almost at once, and a row that stays locked ever less often.
static int64_t longer_pause(int64_t pause) {
    return pause < LONGEST_RETRY_PAUSE ? pause + RETRY_PAUSE_STEP : pause;
}

static void *run_lane(void *context) {
    Lane *lane = context;
    Store *store = lane->config.store;
    // On a shared core, this keeps the first change of a round from interrupting its HTTP thread.
    struct sched_param no_priority = {0};
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);

    int64_t pause = 0;
    while (take_batch(lane)) {
        if (batch_run(&lane->batch))
            health_note_success(store, &lane->batch, lane->batch_started_at);
        else
            health_note_failure(store, &lane->batch);
        bool only_retries = finish_batch(lane);
        pause = only_retries ? longer_pause(pause) : 0;
        if (pause > 0)
            usleep((useconds_t)pause);
    }
    return NULL;
}

void lane_fail_queued_before(Lane *lane, int64_t time) {
    OpQueue overdue = {0};
    OpQueue in_time = {0};
    pthread_mutex_lock(&lane->lock);
    while (!op_queue_is_empty(&lane->queue)) {
        StoreOp *op = op_queue_pop(&lane->queue);
        op_queue_push(op->queued_at < time ? &overdue : &in_time, op);
    }
    lane->queue = in_time;
    for (size_t i = 0; i < lane->batch.count; i++) {
        Job *job = &lane->batch.jobs[i];
        if (job->original && job->original->queued_at < time) {
            op_queue_push(&overdue, job->original);
            job->original = NULL;
        }
    }
    pthread_mutex_unlock(&lane->lock);

    for (StoreOp *op = overdue.first; op; op = op->next)
        op->outcome = OUTCOME_UNAVAILABLE;
    store_complete(overdue.first);
}

int64_t lane_busy_time(Lane *lane) {
    pthread_mutex_lock(&lane->lock);
    int64_t busy_time = lane->is_busy ? clock_ticks() - lane->batch_started_at : 0;
    pthread_mutex_unlock(&lane->lock);
    return busy_time;
}

bool lane_open(Lane *lane, const LaneConfig *config) {
    lane->config = *config;
    lane->batch.config = &config->store->config;
    lane->batch.database = config->database;
    lane->batch.draft.read_only = config->read_only;
    pthread_mutex_init(&lane->lock, NULL);
    pthread_cond_init(&lane->has_work, NULL);
    lane->is_open = true;
    if (pthread_create(&lane->thread, NULL, run_lane, lane) != 0) {
        lane->is_open = false;
        return log_error("cannot start a thread");
    }
    return true;
}

void lane_close(Lane *lane) {
    if (!lane->is_open)
        return;
    pthread_mutex_lock(&lane->lock);
    lane->is_open = false;
    pthread_mutex_unlock(&lane->lock);
    pthread_cond_signal(&lane->has_work);
    pthread_join(lane->thread, NULL);
}
