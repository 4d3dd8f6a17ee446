// The PostgreSQL store: a queue, and a few threads with a connection each. No game is cached.
//
// A change is a select, store_decide, and a write on condition that the version is still the one
// selected; if it is not, it starts again. A write whose result is unknown is never sent again:
// the client's resend, with its version, settles that.
//
// An operation waits at most PATIENCE for a thread, then at most PATIENCE for the database. Only
// a connected thread takes one, and while there is none they all fail at once.
#include "../backend.h"
#include "../queue.h"
#include "census.h"
#include "rows.h"

#include "bridge/clock.h"
#include "bridge/log.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PATIENCE (2 * SECOND)
#define RECONNECT_PAUSE (200 * MILLISECOND)

enum { CONNECTIONS = 8 };

typedef struct {
    Store base;
    Queue queue;
    pthread_t threads[CONNECTIONS];
    int thread_count;
    pthread_mutex_t lock; // guards `connected`, and keeps the queue empty while that is 0
    int connected;
    PgLink first; // the connection that checked the tables, until a thread takes it
    Census census;
} PostgresStore;

// Each of these returns false if the database failed.

static bool count_if_due(PostgresStore *store, PgLink *link, int64_t now) {
    int64_t ticket;
    if (!census_begin_count(&store->census, now, &ticket))
        return true;
    int64_t games = pg_games_count(link, now);
    if (games >= 0)
        census_end_count(&store->census, ticket, games);
    return games >= 0;
}

static bool sweep(PostgresStore *store, PgLink *link, StoreOp *op) {
    int64_t removed = pg_games_sweep(link, op->now);
    if (removed < 0 || !count_if_due(store, link, op->now))
        return false;
    op->outcome = removed ? OUTCOME_CHANGED : OUTCOME_UNCHANGED;
    store_note_recovery(&store->base);
    return true;
}

static bool create(PostgresStore *store, PgLink *link, StoreOp *op) {
    if (!census_begin_create(&store->census)) {
        op->outcome = OUTCOME_FULL;
        if (!count_if_due(store, link, op->now))
            return false;
        if (!census_begin_create(&store->census))
            return true;
    }
    store_decide(&store->base, op, NULL);
    bool inserted = pg_games_insert(link, &op->record) >= 0;
    census_end_create(&store->census);
    if (inserted)
        store_note_commit(&store->base, 1);
    return inserted;
}

static bool read_and_change(PostgresStore *store, PgLink *link, StoreOp *op) {
    bool deleting = op->verb == STORE_DELETE;
    int64_t ticket = deleting ? census_begin_delete(&store->census) : 0;
    int64_t rows;
    do {
        Record stored;
        if ((rows = pg_games_select(link, op->record.id, &stored)) < 0)
            return false;
        if (!store_decide(&store->base, op, rows ? &stored : NULL))
            return true;
        if ((rows = pg_games_replace(link, &op->record, stored.version)) < 0)
            return false;
    } while (rows == 0);
    if (deleting)
        census_end_delete(&store->census, ticket);
    store_note_commit(&store->base, 1);
    return true;
}

static void perform(PostgresStore *store, PgLink *link, StoreOp *op) {
    int64_t now = clock_ticks();
    if (now - op->queued_at > PATIENCE) {
        store_note_failure(&store->base, "the database is not keeping up");
        queue_fail(op);
        return;
    }
    link->deadline = now + PATIENCE;
    bool (*action)(PostgresStore *, PgLink *, StoreOp *) = op->verb == STORE_SWEEP ? sweep
                                                           : op->verb == STORE_CREATE
                                                               ? create
                                                               : read_and_change;
    if (action(store, link, op)) {
        queue_complete(op);
    } else {
        store_note_failure(&store->base, link->error);
        queue_fail(op);
    }
}

static void serve_until_disconnected(PostgresStore *store, PgLink *link) {
    while (link->connection && !queue_is_finished(&store->queue)) {
        StoreOp *op = queue_take(&store->queue, 1, SECOND / 2);
        if (op)
            perform(store, link, op);
        else
            pg_check_idle(link);
    }
    pthread_mutex_lock(&store->lock);
    if (--store->connected == 0 && !link->connection) {
        store_note_failure(&store->base, link->error);
        queue_fail(queue_take(&store->queue, SIZE_MAX, 0));
    }
    pthread_mutex_unlock(&store->lock);
}

static void *run_thread(void *context) {
    PostgresStore *store = context;
    pthread_mutex_lock(&store->lock);
    PgLink link = store->first; // already counted as connected
    store->first.connection = NULL;
    pthread_mutex_unlock(&store->lock);
    if (link.connection)
        serve_until_disconnected(store, &link);
    while (!queue_is_finished(&store->queue)) {
        if (!pg_connect(&link, store->base.config.location)) {
            usleep(RECONNECT_PAUSE);
            continue;
        }
        pthread_mutex_lock(&store->lock);
        store->connected++;
        pthread_mutex_unlock(&store->lock);
        serve_until_disconnected(store, &link);
    }
    pg_disconnect(&link);
    return NULL;
}

static StoreProgress submit(Store *base, StoreOp *op) {
    PostgresStore *store = (PostgresStore *)base;
    op->queued_at = clock_ticks();
    op->outcome = OUTCOME_UNAVAILABLE;
    pthread_mutex_lock(&store->lock);
    bool connected = store->connected > 0;
    if (connected)
        queue_push(&store->queue, op);
    pthread_mutex_unlock(&store->lock);
    return connected ? STORE_PENDING : STORE_FINISHED;
}

static size_t count(Store *base, int64_t now) {
    return (size_t)census_games(&((PostgresStore *)base)->census);
}

static void close_store(Store *base) {
    PostgresStore *store = (PostgresStore *)base;
    queue_close(&store->queue);
    for (int i = 0; i < store->thread_count; i++)
        pthread_join(store->threads[i], NULL);
    pg_disconnect(&store->first);
    free(store);
}

static bool start(PostgresStore *store) {
    PgLink *link = &store->first;
    const char *url = store->base.config.location;
    if (!pg_check_url(url))
        return false;
    if (!pg_connect_patiently(link, url))
        return log_error("cannot connect to PostgreSQL: %s", link->error);
    snprintf(store->base.name, sizeof store->base.name, "postgresql://%s:%s/%s",
             PQhost(link->connection), PQport(link->connection), PQdb(link->connection));
    link->deadline = clock_ticks() + 10 * SECOND;
    if (!pg_games_prepare(link))
        return false;
    if (!count_if_due(store, link, clock_now()))
        return log_error("cannot read the games in PostgreSQL: %s", link->error);
    store->connected = 1;
    for (; store->thread_count < CONNECTIONS; store->thread_count++)
        if (pthread_create(&store->threads[store->thread_count], NULL, run_thread, store) != 0)
            return log_error("cannot start the store's threads");
    return true;
}

Store *postgres_store_open(const StoreConfig *config) {
    PostgresStore *store = malloc(sizeof *store);
    if (!store) {
        log_error("out of memory");
        return NULL;
    }
    *store = (PostgresStore){.base = {submit, count, close_store, .config = *config},
                             .queue = QUEUE_EMPTY,
                             .census = CENSUS_OF(config->max_games),
                             .lock = PTHREAD_MUTEX_INITIALIZER};
    if (start(store))
        return &store->base;
    close_store(&store->base);
    return NULL;
}
