// One HTTP thread.
#pragma once

#include "roster.h"

typedef struct {
    pthread_t thread;
    Roster roster;
} Worker;

bool worker_start(Worker *worker, Shared *shared);
// Hands over a malloc'd connection whose socket and address are set. Not after a stop.
void worker_adopt(Worker *worker, Connection *connection);
// Has the thread close its longest idle connection, and waits for that. False if none is idle.
bool worker_evict(Worker *worker);
// Once `stopped_at` is set: waits for the thread to finish what is in flight.
void worker_join(Worker *worker);
