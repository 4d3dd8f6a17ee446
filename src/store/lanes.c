// A lane is a queue and a thread. The thread takes all that has gathered as one batch; that is the
// group commit, and there is no timer. Changes have one lane. Reads that need the database have
// another, so that they go on while a commit hangs.
//
// A lane's thread may be stuck in the kernel, so a watchdog keeps the deadlines. It takes an
// overdue operation out of its queue, or away from its job, and fails it.
//
// The store is failing from a batch that fails or is slow, until a game is written in good time.
#include "lanes.h"
#include "batch.h"

#include "bridge/clock.h"
#include "bridge/log.h"
#include "bridge/ticker.h"

#include <stdlib.h>
#include <unistd.h>

#define DEADLINE (3 * SECOND) // for an operation; the manual promises 4
#define SLOW_BATCH (2 * SECOND)
#define LONGEST_RETRY_PAUSE (10 * MILLISECOND)

typedef struct {
    Lanes *lanes;
    pthread_t thread;
    pthread_cond_t changed;
    StoreOp *first, **end;
    bool open;          // its thread runs, and more may be queued
    int64_t started_at; // the batch under way, or 0
    Batch batch;
} Lane;

struct Lanes {
    Store *store;
    Watchers *watchers;
    pthread_mutex_t lock; // guards the queues, `open`, `started_at` and the jobs' owners
    Lane writes, reads;
    Ticker watchdog;
};

static void enqueue(Lane *lane, StoreOp *op) {
    op->next = NULL;
    *lane->end = op;
    lane->end = &op->next;
}

static StoreOp *dequeue(Lane *lane, StoreOp **link) {
    StoreOp *op = *link;
    if (!(*link = op->next))
        lane->end = link;
    return op;
}

static void note_failure(Store *store, const char *cause) {
    store->failures++;
    if (!atomic_exchange(&store->failing, true))
        log_error("the store is unavailable: %s", cause);
}

// Neither a read nor a delete shows that games can be written, so a sweep then makes a probe.
static void note_success(Store *store, Batch *batch, int64_t started_at) {
    Draft *draft = &batch->draft;
    bool wrote = draft_count(draft, WRITE_INSERT) + draft_count(draft, WRITE_UPDATE) > 0;
    store->commits += wrote || draft_count(draft, WRITE_DELETE) > 0;
    store->changes += batch->changes;
    if (!store->failing)
        return;
    EACH_JOB(job, batch)
        if (!wrote && job->op.verb == STORE_SWEEP &&
            !(wrote = batch->database->probe(batch->database, draft)))
            store->failures++;
    if (wrote && clock_ticks() - started_at < SLOW_BATCH && atomic_exchange(&store->failing, false))
        log_line("the store is available again");
}

// Waits for operations, and makes a batch of them. False once the lane is closed and empty.
static bool take_batch(Lane *lane) {
    Batch *batch = &lane->batch;
    pthread_mutex_lock(&lane->lanes->lock);
    while (!lane->first && lane->open)
        pthread_cond_wait(&lane->changed, &lane->lanes->lock);
    for (batch->count = 0; lane->first && batch->count < BATCH_LIMIT; batch->count++) {
        StoreOp *op = dequeue(lane, &lane->first);
        batch->jobs[batch->count] = (Job){.op = *op, .owner = op};
    }
    lane->started_at = clock_ticks();
    pthread_mutex_unlock(&lane->lanes->lock);
    return batch->count > 0;
}

// Answers the jobs that are settled, and queues the others again. Returns whether there is nothing
// to do but to retry those.
static bool finish_batch(Lane *lane) {
    Lane *writes = &lane->lanes->writes;
    StoreOp *settled = NULL;
    StoreOp **end = &settled;
    pthread_mutex_lock(&lane->lanes->lock);
    bool was_idle = !lane->first;
    EACH_JOB(job, &lane->batch) {
        if (job->owner && job->row && job->row->in_conflict) {
            enqueue(writes, job->owner);
            pthread_cond_signal(&writes->changed);
        } else if (job->owner) {
            job->owner->record = job->op.record;
            job->owner->outcome = job->op.outcome;
            *end = job->owner;
            end = &job->owner->next;
        }
        job->owner = NULL;
    }
    *end = NULL;
    lane->started_at = 0;
    bool only_retries = was_idle && !settled && lane->first;
    pthread_mutex_unlock(&lane->lanes->lock);
    store_complete(settled);
    EACH_JOB(job, &lane->batch)
        if (job->op.outcome == OUTCOME_CHANGED)
            watchers_wake(lane->lanes->watchers, job->op.record.id);
    return only_retries;
}

static void *run_lane(void *context) {
    Lane *lane = context;
    // On a shared core, do not interrupt an HTTP thread at the first change of its round.
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    // A lost race is retried almost at once, and a row that stays locked ever less often.
    for (int64_t pause = 0; take_batch(lane); pause ? usleep((useconds_t)pause) : 0) {
        if (batch_run(&lane->batch))
            note_success(lane->lanes->store, &lane->batch, lane->started_at);
        else
            note_failure(lane->lanes->store, lane->batch.draft.error);
        pause = finish_batch(lane) ? pause + (pause < LONGEST_RETRY_PAUSE) * MILLISECOND / 4 : 0;
    }
    return NULL;
}

static void add_failed(StoreOp **failed, StoreOp *op) {
    op->outcome = OUTCOME_UNAVAILABLE;
    op->next = *failed;
    *failed = op;
}

// Returns whether the batch under way is slow.
static bool take_overdue(Lane *lane, int64_t now, StoreOp **failed) {
    for (StoreOp **link = &lane->first; *link;)
        if (now - (*link)->queued_at > DEADLINE)
            add_failed(failed, dequeue(lane, link));
        else
            link = &(*link)->next;
    EACH_JOB(job, &lane->batch)
        if (job->owner && now - job->owner->queued_at > DEADLINE) {
            add_failed(failed, job->owner);
            job->owner = NULL;
        }
    return lane->started_at && now - lane->started_at > SLOW_BATCH;
}

static int64_t keep_deadlines(void *context) {
    Lanes *lanes = context;
    StoreOp *failed = NULL;
    int64_t now = clock_ticks();
    pthread_mutex_lock(&lanes->lock);
    bool slow = take_overdue(&lanes->writes, now, &failed);
    take_overdue(&lanes->reads, now, &failed);
    pthread_mutex_unlock(&lanes->lock);
    if (slow && !lanes->store->failing)
        note_failure(lanes->store, "a write has taken more than 2 seconds");
    store_complete(failed);
    return 100 * MILLISECOND;
}

void lanes_submit(Lanes *lanes, StoreOp *op) {
    Lane *lane = op->verb == STORE_READ && lanes->reads.open ? &lanes->reads : &lanes->writes;
    op->queued_at = clock_ticks();
    pthread_mutex_lock(&lanes->lock);
    enqueue(lane, op);
    pthread_mutex_unlock(&lanes->lock);
    pthread_cond_signal(&lane->changed);
}

static bool open_lane(Lanes *lanes, Lane *lane, Database *database) {
    lane->lanes = lanes;
    lane->end = &lane->first;
    lane->batch.config = &lanes->store->config;
    lane->batch.database = database;
    lane->batch.draft.for_reads = lane == &lanes->reads;
    pthread_cond_init(&lane->changed, NULL);
    lane->open = true;
    if (pthread_create(&lane->thread, NULL, run_lane, lane) != 0)
        return lane->open = log_error("cannot start a thread");
    return true;
}

static void close_lane(Lane *lane) {
    if (!lane->open)
        return;
    pthread_mutex_lock(&lane->lanes->lock);
    lane->open = false;
    pthread_mutex_unlock(&lane->lanes->lock);
    pthread_cond_signal(&lane->changed);
    pthread_join(lane->thread, NULL);
}

Lanes *lanes_start(Store *store, Database *database, Watchers *watchers) {
    Lanes *lanes = log_allocate(sizeof *lanes);
    if (!lanes)
        return NULL;
    lanes->store = store;
    lanes->watchers = watchers;
    pthread_mutex_init(&lanes->lock, NULL);
    if (open_lane(lanes, &lanes->writes, database) &&
        (database->peek || open_lane(lanes, &lanes->reads, database)) &&
        ticker_start(&lanes->watchdog, keep_deadlines, lanes))
        return lanes;
    lanes_stop(lanes);
    return NULL;
}

void lanes_stop(Lanes *lanes) {
    close_lane(&lanes->reads); // first, since it hands expired games to the other
    close_lane(&lanes->writes);
    ticker_stop(&lanes->watchdog);
    free(lanes);
}
