// PostgreSQL as a database. Each thread that uses it has a link of its own.
#include "../database.h"
#include "rows.h"
#include "schema.h"
#include "tally.h"

#include "bridge/clock.h"
#include "bridge/log.h"
#include "bridge/ticker.h"

#include <stdlib.h>

#define BATCH_TIMEOUT (2 * SECOND)
#define COUNT_TIMEOUT (10 * SECOND)
#define COUNT_INTERVAL (10 * SECOND)

typedef struct {
    Database base;
    Store *store;
    Link write_link; // the write lane's
    Link read_link;  // the read lane's
    Link poll_link;  // the watchers' poller's
    Link count_link; // the counter's, because a count reads every row and can be slow
    Ticker counter;
    Tally tally;
    int64_t counted_at;
} Postgres;

// Returns the link for the draft's lane, and makes that link's error the draft's.
static Link *link_for(Database *database, Draft *draft) {
    Postgres *postgres = (Postgres *)database;
    Link *link = draft->read_only ? &postgres->read_link : &postgres->write_link;
    draft->error = link->connection.error;
    return link;
}

static bool add_expired(Database *database, Draft *draft, int64_t now) {
    return pg_rows_add_expired(link_for(database, draft), draft, now);
}

static bool load(Database *database, Draft *draft) {
    return pg_rows_load(link_for(database, draft), draft);
}

static bool probe(Database *database, Draft *draft) {
    return pg_rows_probe(link_for(database, draft));
}

static int64_t count_expired_deletes(const Draft *draft) {
    int64_t now = clock_now();
    int64_t count = 0;
    for (size_t i = 0; i < draft->count; i++) {
        const Row *row = &draft->rows[i];
        bool was_deleted = row->write == WRITE_DELETE && row->result == ROW_WRITTEN;
        if (was_deleted && row->record.expires_at <= now)
            count++;
    }
    return count;
}

static bool commit(Database *database, Draft *draft) {
    Tally *tally = &((Postgres *)database)->tally;
    int64_t counts_before = tally->counts;
    bool committed = pg_rows_commit(link_for(database, draft), draft);
    // The new games of a commit that failed are counted too, since it may still land.
    int64_t added = (int64_t)draft_count_planned(draft, WRITE_INSERT);
    int64_t deleted = (int64_t)draft_count_written(draft, WRITE_DELETE);
    tally_committed(tally, counts_before, added, deleted, count_expired_deletes(draft));
    return committed;
}

static size_t find_changed(Database *database, GameVersion *games, size_t count) {
    Postgres *postgres = (Postgres *)database;
    return pg_rows_find_changed(&postgres->poll_link, games, count);
}

static int64_t count_held(Database *database) {
    const Postgres *postgres = (Postgres *)database;
    return postgres->tally.held;
}

static int64_t count_live(Database *database, int64_t now) {
    const Postgres *postgres = (Postgres *)database;
    int64_t live = postgres->tally.held - postgres->tally.expired;
    return live > 0 ? live : 0;
}

static bool count_games(Postgres *postgres) {
    int64_t added_before = postgres->tally.added;
    int64_t held;
    int64_t expired;
    bool counted = pg_rows_count(&postgres->count_link, clock_now(), &held, &expired);
    if (counted)
        tally_counted(&postgres->tally, added_before, held, expired);
    postgres->counted_at = clock_ticks();
    return counted;
}

// While there is no room, the games are counted every second.
static int64_t count_if_due(void *context) {
    Postgres *postgres = context;
    bool is_full = postgres->tally.held >= postgres->store->config.max_games;
    if (is_full || clock_ticks() - postgres->counted_at >= COUNT_INTERVAL)
        count_games(postgres);
    return SECOND;
}

static void close_postgres(Database *database) {
    Postgres *postgres = (Postgres *)database;
    ticker_stop(&postgres->counter);
    link_close(&postgres->write_link);
    link_close(&postgres->read_link);
    link_close(&postgres->poll_link);
    link_close(&postgres->count_link);
    free(postgres);
}

// Fills in the store's name and secret.
static bool prepare_tables(Store *store) {
    PgConnection connection = {.url = store->config.location};
    if (!pg_connect_at_start(&connection))
        return false;
    pg_describe(&connection, store->name, sizeof store->name);
    bool prepared = pg_schema_prepare(&connection, store->secret);
    pg_disconnect(&connection);
    return prepared;
}

static bool start_counting(Postgres *postgres) {
    if (!count_games(postgres))
        return log_error("cannot read the games in PostgreSQL: %s",
                         postgres->count_link.connection.error);
    return ticker_start(&postgres->counter, count_if_due, postgres);
}

Database *postgres_open(Store *store) {
    if (!prepare_tables(store))
        return NULL;
    Postgres *postgres = log_allocate(sizeof *postgres);
    if (!postgres)
        return NULL;
    postgres->base = (Database){
        .can_block = true,
        .is_shared = true,
        .add_expired = add_expired,
        .load = load,
        .commit = commit,
        .probe = probe,
        .find_changed = find_changed,
        .count_held = count_held,
        .count_live = count_live,
        .close = close_postgres,
    };
    const char *url = store->config.location;
    postgres->store = store;
    postgres->write_link = link_to(url, BATCH_TIMEOUT);
    postgres->read_link = link_to(url, BATCH_TIMEOUT);
    postgres->poll_link = link_to(url, BATCH_TIMEOUT);
    postgres->count_link = link_to(url, COUNT_TIMEOUT);
    pthread_mutex_init(&postgres->tally.lock, NULL);
    if (!start_counting(postgres)) {
        close_postgres(&postgres->base);
        return NULL;
    }
    return &postgres->base;
}
