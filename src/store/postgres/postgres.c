// PostgreSQL as a database, with a connection for each thread that uses it: the two lanes, the
// watchers' ticker, and one that counts the games, because counting reads every row.
#include "../database.h"
#include "rows.h"
#include "schema.h"
#include "tally.h"

#include "bridge/clock.h"
#include "bridge/log.h"
#include "bridge/text.h"
#include "bridge/ticker.h"

#include <stdio.h>
#include <stdlib.h>

#define BATCH_TIMEOUT (2 * SECOND)
#define COUNT_TIMEOUT (10 * SECOND)
#define COUNT_INTERVAL (10 * SECOND) // or a second, while there is no room

typedef struct {
    Database base;
    int max_games;
    Link writes, reads, counts, looks;
    Tally tally;
    Ticker counter;
    int64_t counted_at;
} Postgres;

static Link *link_for(Database *database, Draft *draft) {
    Postgres *postgres = (Postgres *)database;
    Link *link = draft->for_reads ? &postgres->reads : &postgres->writes;
    draft->error = link->error;
    return link;
}

static bool add_expired(Database *database, Draft *draft, int64_t now) {
    return rows_add_expired(link_for(database, draft), draft, now);
}

static bool load(Database *database, Draft *draft) {
    return rows_load(link_for(database, draft), draft);
}

static bool probe(Database *database, Draft *draft) {
    return rows_probe(link_for(database, draft));
}

// The games of a commit that failed are counted too, since it may still land.
static bool commit(Database *database, Draft *draft) {
    Tally *tally = &((Postgres *)database)->tally;
    int64_t counts = tally->counts;
    bool committed = rows_commit(link_for(database, draft), draft);
    int64_t now = clock_now();
    int64_t deleted = 0;
    int64_t expired = 0;
    EACH_ROW(row, draft)
        if (committed && row->write == WRITE_DELETE && !row->in_conflict) {
            deleted++;
            expired += row->record.expires_at <= now;
        }
    tally_committed(tally, counts, (int64_t)draft_count(draft, WRITE_INSERT), deleted, expired);
    return committed;
}

static size_t keep_changed(Database *database, Sighting *games, size_t count) {
    return rows_keep_changed(&((Postgres *)database)->looks, games, count);
}

static int64_t held(Database *database) {
    return ((Postgres *)database)->tally.held;
}

static int64_t live(Database *database, int64_t now) {
    int64_t games = held(database) - ((Postgres *)database)->tally.expired;
    return games > 0 ? games : 0;
}

static bool count_games(Postgres *postgres) {
    char now[TEXT_DECIMAL_SIZE];
    Statement count = {
        "SELECT count(*), count(*) FILTER (WHERE expires_at <= $1) FROM bridge_games",
        .parameters = {text_from_number((uint64_t)clock_now(), now)}};
    int64_t added = postgres->tally.added;
    bool counted = link_run(&postgres->counts, &count, 1, false);
    if (counted)
        tally_counted(&postgres->tally, added, strtoll(PQgetvalue(count.result, 0, 0), NULL, 10),
                      strtoll(PQgetvalue(count.result, 0, 1), NULL, 10));
    PQclear(count.result);
    postgres->counted_at = clock_ticks();
    return counted;
}

static int64_t count_if_due(void *context) {
    Postgres *postgres = context;
    if (postgres->tally.held >= postgres->max_games ||
        clock_ticks() - postgres->counted_at >= COUNT_INTERVAL)
        count_games(postgres);
    return SECOND;
}

static void close_postgres(Database *database) {
    Postgres *postgres = (Postgres *)database;
    ticker_stop(&postgres->counter);
    link_close(&postgres->writes);
    link_close(&postgres->reads);
    link_close(&postgres->counts);
    link_close(&postgres->looks);
    free(postgres);
}

static bool start(Postgres *postgres, Store *store) {
    Link *link = &postgres->counts;
    if (!link_connect_at_start(link))
        return log_error("cannot connect to PostgreSQL: %s", link->error);
    snprintf(store->name, sizeof store->name, "postgresql://%s:%s/%s", PQhost(link->connection),
             PQport(link->connection), PQdb(link->connection));
    return pg_format_prepare(link, store->secret) &&
           (count_games(postgres) ||
            log_error("cannot read the games in PostgreSQL: %s", link->error)) &&
           ticker_start(&postgres->counter, count_if_due, postgres);
}

Database *postgres_open(Store *store) {
    const char *url = store->config.location;
    Postgres *postgres = log_allocate(sizeof *postgres);
    if (!postgres)
        return NULL;
    *postgres = (Postgres){
        {add_expired, load, commit, probe, NULL, held, live, close_postgres, keep_changed},
        .max_games = store->config.max_games,
        .writes = link_to(url, BATCH_TIMEOUT),
        .reads = link_to(url, BATCH_TIMEOUT),
        .looks = link_to(url, BATCH_TIMEOUT),
        .counts = link_to(url, COUNT_TIMEOUT),
        .tally.lock = PTHREAD_MUTEX_INITIALIZER};
    if (start(postgres, store))
        return &postgres->base;
    close_postgres(&postgres->base);
    return NULL;
}
