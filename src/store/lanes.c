// Changes have one lane. Reads that need the database have another, so that they go on while a
// commit hangs. A lane's thread may be stuck in the kernel, so a watchdog keeps the deadlines. A
// change that is still queued at its deadline is dropped.
#include "lanes.h"
#include "health.h"
#include "lane.h"

#include "common/clock.h"
#include "common/log.h"
#include "common/ticker.h"

#include <stdlib.h>

#define DEADLINE (3 * SECOND) // The manual promises 4.
#define WATCHDOG_INTERVAL (100 * MILLISECOND)

struct Lanes {
    Store *store;
    Lane write_lane;
    Lane read_lane;
    bool has_read_lane;
    Ticker watchdog;
};

static int64_t keep_deadlines(void *context) {
    Lanes *lanes = context;
    int64_t too_old = clock_ticks() - DEADLINE;
    health_note_delay(lanes->store, lane_busy_time(&lanes->write_lane));
    lane_fail_queued_before(&lanes->write_lane, too_old);
    if (lanes->has_read_lane)
        lane_fail_queued_before(&lanes->read_lane, too_old);
    return WATCHDOG_INTERVAL;
}

void lanes_submit(Lanes *lanes, StoreOp *op) {
    op->queued_at = clock_ticks();
    if (op->verb == STORE_READ && lanes->has_read_lane)
        lane_push(&lanes->read_lane, op);
    else
        lane_push(&lanes->write_lane, op);
}

static bool start_threads(Lanes *lanes, Database *database, Watchers *watchers) {
    LaneConfig config = {
        .store = lanes->store,
        .database = database,
        .watchers = watchers,
        .write_lane = &lanes->write_lane,
    };
    if (!lane_open(&lanes->write_lane, &config))
        return false;
    config.read_only = true;
    if (lanes->has_read_lane && !lane_open(&lanes->read_lane, &config))
        return false;
    return ticker_start(&lanes->watchdog, keep_deadlines, lanes);
}

Lanes *lanes_start(Store *store, Database *database, Watchers *watchers) {
    Lanes *lanes = calloc_or_log(1, sizeof *lanes);
    if (!lanes)
        return NULL;
    lanes->store = store;
    lanes->has_read_lane = !database->is_in_memory;
    if (!start_threads(lanes, database, watchers)) {
        lanes_stop(lanes);
        return NULL;
    }
    return lanes;
}

void lanes_stop(Lanes *lanes) {
    // The read lane closes first, because it hands expired games to the write lane.
    lane_close(&lanes->read_lane);
    lane_close(&lanes->write_lane);
    ticker_stop(&lanes->watchdog);
    free(lanes);
}
