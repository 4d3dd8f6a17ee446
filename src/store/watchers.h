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
// Answers those who wait, and lets nobody wait from now on.
void watchers_dismiss(Watchers *watchers);
// Returns once all have been answered. It is still safe to call watchers_wake after that.
void watchers_stop(Watchers *watchers);
// This takes NULL too.
void watchers_free(Watchers *watchers);
