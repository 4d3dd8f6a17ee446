// A lane is a queue of operations and a thread. The thread takes all that has gathered as one
// batch. That is the group commit, and there is no timer.
#pragma once

#include "batch.h"
#include "op_queue.h"
#include "watchers.h"

#include <pthread.h>

typedef struct Lane Lane;

typedef struct {
    Store *store;
    Database *database;
    Watchers *watchers;
    bool read_only;
    Lane *write_lane; // where retries go, which may be this very lane
} LaneConfig;

struct Lane {
    LaneConfig config;
    pthread_t thread;
    Batch batch;

    // The lock guards the members below, the batch's `count`, and each job's `original`.
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    OpQueue queue;
    bool is_open;
    bool is_busy; // A batch is under way.
    int64_t batch_started_at;
};

// The lane must be zeroed. Logs one line and returns false on failure.
bool lane_open(Lane *lane, const LaneConfig *config);
// Completes what is queued, and ends the thread. It does nothing to a lane that is not open.
void lane_close(Lane *lane);

// The operation's `queued_at` must be set.
void lane_push(Lane *lane, StoreOp *op);
// Fails each operation that was queued before that time, even if its batch is under way.
void lane_fail_queued_before(Lane *lane, int64_t time);
// Returns how long the current batch has been under way, or 0 if there is none.
int64_t lane_busy_time(Lane *lane);
