// The one interface to every store. A request is one operation, which waits at most once. Games
// are copied in and out by value, and the time is an argument.
//
// Every store holds to these:
//   1. Operations on one game take effect one after another.
//   2. OUTCOME_CHANGED is reported only once the change is as durable as that store gets.
//   3. No operation is shown a state that is not yet that durable.
//   4. An unexpired game leaves only by STORE_DELETE.
//   5. Every operation completes within 4 seconds, apart from the wait of a STORE_WATCH.
//   6. A game that has been found expired never returns.
#pragma once

#include "record.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

typedef enum {
    // If the database has to be asked twice, the game comes back under another id.
    STORE_CREATE,
    STORE_READ,
    STORE_PLAY,
    STORE_DELETE,
    // Housekeeping, wanted about once a second: removes a bounded number of expired games, and
    // finds out whether the store can be written. After OUTCOME_CHANGED there may be more to do.
    STORE_SWEEP,
    // A read that waits, for up to `wait_seconds`, while the game's version is `turn.version`.
    STORE_WATCH,
    // Answers every STORE_WATCH now, and lets no later one wait.
    STORE_DISMISS_WATCHERS,
} StoreVerb;

typedef struct StoreOp StoreOp;
struct StoreOp {
    StoreVerb verb;
    int64_t now;
    Turn turn;       // for STORE_PLAY and STORE_WATCH
    Record record;   // in: a new game, or only an id; out: the game as it stands
    Outcome outcome; // out
    void (*done)(StoreOp *op);

    // These are for STORE_WATCH. It also ends within half a second of `*stop_waiting` becoming
    // true, unless that pointer is NULL.
    int wait_seconds;
    const atomic_bool *stop_waiting;

    // These are the store's while the operation is pending.
    StoreOp *next;
    int64_t queued_at;
};

typedef enum {
    STORE_FINISHED, // the result is in the operation
    STORE_PENDING,  // op->done(op) is called once, from another thread unless it is a STORE_WATCH
} StoreProgress;

typedef struct {
    const char *location; // "memory", a PostgreSQL URL or a file's path
    int ttl;
    int max_games;
} StoreConfig;

typedef struct Store Store;
struct Store {
    StoreProgress (*submit)(Store *store, StoreOp *op);
    // The number of unexpired games. It never waits for a disk or a database.
    size_t (*count)(Store *store, int64_t now);
    // Completes what is pending, then frees the store.
    void (*close)(Store *store);

    StoreConfig config;
    char name[PATH_MAX]; // for the log: never a password
    atomic_bool failing;
    _Atomic uint64_t commits, changes, failures;
    pthread_mutex_t secret_lock;
    uint8_t secret[SECRET_SIZE]; // for seeds and tokens; it is never logged or sent
};

typedef enum { STORE_MEMORY, STORE_FILE, STORE_POSTGRES, STORE_UNKNOWN } StoreKind;

// A location that looks mistaken is STORE_UNKNOWN, unless a file of that name exists.
StoreKind store_kind(const char *location);
// NULL if the location makes sense as a path, or else what it should have been.
const char *store_path_mistake(const char *location);
bool store_file_exists(const char *location);
// Logs one line, which names `source` and shows no password, if the location cannot be right.
bool store_check_location(const char *location, const char *source);

// The location has passed store_check_location. Logs one line and returns NULL on failure.
Store *store_open(const StoreConfig *config);

static inline StoreProgress store_submit(Store *store, StoreOp *op) {
    return store->submit(store, op);
}

// For a store: calls `done` for each operation of a list that is linked by `next`.
static inline void store_complete(StoreOp *ops) {
    while (ops) {
        StoreOp *op = ops;
        ops = op->next; // `done` gives the operation back to its owner, so this is read first.
        op->done(op);
    }
}
