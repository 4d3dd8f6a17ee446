// The threads that run batches for a database that can be slow, with the deadlines and the health
// that go with that.
#pragma once

#include "watchers.h"

typedef struct Lanes Lanes;

// Logs one line and returns NULL on failure.
Lanes *lanes_start(Store *store, Database *database, Watchers *watchers);
// `op->done` is called within about 3 seconds, whatever the database does.
void lanes_submit(Lanes *lanes, StoreOp *op);
// Completes what is pending, then frees the lanes.
void lanes_stop(Lanes *lanes);
