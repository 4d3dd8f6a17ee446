// The one algorithm of every store: load the games that the operations name, decide each operation
// against the draft, and commit once.
#pragma once

#include "database.h"

// A batch works on a copy of each operation, so that its owner can be let go while a commit hangs.
typedef struct {
    StoreOp op;
    StoreOp *owner; // not touched here
    Row *row;       // NULL for a sweep
} Job;

// Starts zeroed, but for the first two.
typedef struct {
    const StoreConfig *config;
    Database *database;
    Job jobs[BATCH_LIMIT];
    size_t count;
    Draft draft;
    int64_t room;   // for new games
    size_t changes; // made by the operations, and committed
} Batch;

#define EACH_JOB(job, batch)                                                                       \
    for (Job *job = (batch)->jobs; job < (batch)->jobs + (batch)->count; job++) // NOLINT

// Gives each job its result, unless its row is left in conflict: that one is to be run again, in a
// batch that can write. False if the database failed.
bool batch_run(Batch *batch);

// Decides a create, read, play or delete, given the unexpired game, if any. Fills in the
// operation's result, and returns true if it changes the game. It touches nothing else, so it may
// be called again if the stored game turns out to have changed.
bool store_decide(const StoreConfig *config, StoreOp *op, const Record *stored);
