// One HTTP thread, with its daemon and its connections.
#pragma once

#include "closing.h"
#include "timeouts.h"

#include <stdatomic.h>

// What all the workers of a server share.
typedef struct {
    HttpConfig config;
    atomic_bool is_crowded;     // A client is waiting for room, and no connection is idle.
    _Atomic int64_t stopped_at; // in clock_ticks, or 0 until the server stops
    _Atomic int64_t memory_warning_due;
    _Atomic int64_t pool_warning_due;
} Shared;

struct Worker {
    Shared *shared;
    pthread_t thread;

    // Other threads touch only these three.
    Inbox inbox;
    atomic_int connection_count; // This includes the new ones in the inbox.
    _Atomic int64_t oldest_timer_start;

    struct MHD_Daemon *daemon;
    Timeouts timeouts;
    Closing closing;
    Connection *arriving; // the connection that libmicrohttpd is being given
    int waiting_count;    // the connections at STAGE_WAITING

    // These are about the daemon's latest run.
    int64_t run_started_at;
    bool has_progressed; // Some connection has changed its stage.
};

bool worker_start(Worker *worker, Shared *shared);
// Hands over a malloc'd connection whose socket and address are set. It must not follow a stop.
void worker_adopt(Worker *worker, Connection *connection);
// Has the thread close its longest idle connection, and waits for that. False if none is idle.
bool worker_evict(Worker *worker);
// Once `stopped_at` is set, this waits for the thread to finish what is in flight.
void worker_join(Worker *worker);
