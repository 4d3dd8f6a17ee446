// A thread that keeps up with what others do to a shared database. It follows the secret and the
// format, and counts the games.
#pragma once

#include "../store.h"
#include "schema.h"
#include "tally.h"

#include "common/ticker.h"

typedef struct {
    Store *store;
    Link link;
    Ticker ticker;
    Tally tally;
    int64_t counted_at;

    pthread_mutex_t lock; // It guards `format`.
    PgFormat format;
} Monitor;

// `monitor` must be zeroed. Logs one line if it fails. Either way, it needs monitor_stop.
bool monitor_start(Monitor *monitor, Store *store);
void monitor_stop(Monitor *monitor);

// Returns false, with the cause in `error`, while the format is one that cannot be served.
bool monitor_check_format(Monitor *monitor, char *error, size_t size);
