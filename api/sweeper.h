// Gives the store its regular sweep, without ever waiting for it.
#pragma once

#include "bridge/store.h"

// Starts zeroed.
typedef struct {
    StoreOp op;
    atomic_bool pending;
    int64_t started_at; // in clock_ticks
} Sweeper;

// Starts a sweep if one is due. Returns the milliseconds until it should be called again.
int sweeper_tick(Sweeper *sweeper, Store *store);
// Waits for the last sweep to finish.
void sweeper_finish(const Sweeper *sweeper);
