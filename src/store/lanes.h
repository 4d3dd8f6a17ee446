// The threads of a store whose database can block.
#pragma once

#include "watchers.h"

typedef struct Lanes Lanes;

// Logs one line and returns NULL on failure.
Lanes *lanes_start(Store *store, Database *database, Watchers *watchers);
// `op->done` is called within about 3 seconds, whatever the database does.
void lanes_submit(Lanes *lanes, StoreOp *op);
// Completes what is pending, then frees the lanes.
void lanes_stop(Lanes *lanes);
