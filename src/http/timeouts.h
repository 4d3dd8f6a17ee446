// The timers of a worker's connections, and which of them goes first when there is no room.
#pragma once

#include "connection.h"

// In each queue, the timer that has run longest comes first.
typedef struct {
    TimerQueue open;      // It is the client's turn, to send a request or to read a reply.
    TimerQueue lingering; // libmicrohttpd has closed these, but they are still being read.
} Timeouts;

void timeouts_init(Timeouts *timeouts);

// A connection has one timer at most, so each of these replaces the one that it has.
void timeouts_restart(Connection *connection);
void timeouts_start_lingering(Connection *connection);
void timeouts_stop(Connection *connection);

// Closes the connections whose time is up.
void timeouts_expire(Worker *worker, int64_t now);
// Closes the connection that has been idle longest. Returns false if none is idle.
bool timeouts_evict(Timeouts *timeouts);
// Returns when the oldest timer of an open connection started, or INT64_MAX if there is none.
int64_t timeouts_oldest_start(const Timeouts *timeouts);
