// Operations that wait for a game to change.
#pragma once

#include "database.h"

typedef struct Watchers Watchers;

// Logs one line and returns NULL on failure.
Watchers *watchers_start(Store *store, Database *database);
// Takes a STORE_WATCH. `op->done` may be called before this returns.
void watchers_add(Watchers *watchers, StoreOp *op);
// Says that the game may have changed. The caller must hold none of the store's locks.
void watchers_wake(Watchers *watchers, const uint8_t id[static ID_SIZE]);
// From now on nobody waits.
void watchers_dismiss(Watchers *watchers);
// Returns once all have been answered. Wakes are still safe, until the watchers are freed with
// free.
void watchers_stop(Watchers *watchers);
