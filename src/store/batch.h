// The one algorithm of every store: load the games that the operations name, decide each operation
// against the draft, and commit once.
#pragma once

#include "database.h"

// A batch works on a copy of each operation, so that the original can be answered at its deadline
// while a commit hangs.
typedef struct {
    StoreOp op;
    StoreOp *original; // This belongs to the lane, and the batch never touches it.
    Row *row;          // A sweep has none.
    bool must_retry;   // The job has no result, and is to go into a batch that can write.
} Job;

typedef struct {
    const StoreConfig *config;
    Database *database;
    Job jobs[BATCH_LIMIT];
    size_t count;
    Draft draft;
    int64_t room; // how many more games may be created
} Batch;

// Gives each job its result, or marks it to be retried. Returns false if the database failed.
bool batch_run(Batch *batch);

// Fills in the result of a create, read, play or delete. `stored` is the unexpired game, or NULL.
// Nothing else is touched, so this may be called again if the stored game turns out to have
// changed.
void batch_decide(const StoreConfig *config, StoreOp *op, const Record *stored);
