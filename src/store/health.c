#include "health.h"

#include "common/clock.h"
#include "common/log.h"

#define SLOW_BATCH (2 * SECOND)

static void mark_failing(Store *store, const char *cause) {
    store->failures++;
    bool was_failing = atomic_exchange(&store->failing, true);
    if (!was_failing)
        log_error("the store is unavailable: %s", cause);
}

static void mark_healthy(Store *store) {
    bool was_failing = atomic_exchange(&store->failing, false);
    if (was_failing)
        log_line("the store is available again");
}

void health_note_failure(Store *store, const Batch *batch) {
    if (!batch->draft.read_only) {
        mark_failing(store, batch->draft.error);
        return;
    }
    // Readiness is about writes, which have a connection of their own and may be succeeding.
    static _Atomic int64_t warning_due;
    store->failures++;
    if (!store->failing && log_is_due(&warning_due))
        log_line("warning: a read of the store has failed: %s", batch->draft.error);
}

void health_note_delay(Store *store, int64_t delay) {
    if (delay > SLOW_BATCH && !store->failing)
        mark_failing(store, "a write has taken more than 2 seconds");
}

static bool wrote_game(const Draft *draft) {
    return draft_count_written(draft, WRITE_INSERT) > 0 ||
           draft_count_written(draft, WRITE_UPDATE) > 0;
}

static bool has_sweep(const Batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->jobs[i].op.verb == STORE_SWEEP)
            return true;
    }
    return false;
}

static size_t count_changes(const Batch *batch) {
    size_t changes = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const StoreOp *op = &batch->jobs[i].op;
        if (op->verb != STORE_SWEEP && op->outcome == OUTCOME_CHANGED)
            changes++;
    }
    return changes;
}

// Neither a read nor a delete shows that games can be written. So a sweep, which comes every second
// even when nobody plays, makes a probe.
static bool prove_writable(Store *store, Batch *batch) {
    if (wrote_game(&batch->draft))
        return true;
    if (!has_sweep(batch))
        return false;
    bool probed = batch->database->probe(batch->database, &batch->draft);
    if (!probed)
        store->failures++;
    return probed;
}

void health_note_success(Store *store, Batch *batch, int64_t started_at) {
    const Draft *draft = &batch->draft;
    if (wrote_game(draft) || draft_count_written(draft, WRITE_DELETE) > 0)
        store->commits++;
    store->changes += count_changes(batch);
    if (!store->failing)
        return;
    bool is_writable = prove_writable(store, batch);
    if (is_writable && clock_ticks() - started_at < SLOW_BATCH)
        mark_healthy(store);
}
