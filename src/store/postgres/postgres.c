// PostgreSQL as a database. Each thread that uses it has a link of its own.
#include "../database.h"
#include "monitor.h"
#include "rows.h"

#include "common/clock.h"
#include "common/log.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Database base;
    Link write_link; // the write lane's
    Link read_link;  // the read lane's
    Link poll_link;  // the watchers' poller's
    Monitor monitor;
} Postgres;

// Returns the link for the draft's lane, and makes that link's error the draft's.
static Link *link_for(Database *database, Draft *draft) {
    Postgres *postgres = (Postgres *)database;
    Link *link = draft->read_only ? &postgres->read_link : &postgres->write_link;
    draft->error = link->connection.error;
    return link;
}

// Every batch begins with one of the two calls below, so this fails them all, sweeps included.
static bool check_format(Database *database, Link *link) {
    Postgres *postgres = (Postgres *)database;
    PgConnection *connection = &link->connection;
    return monitor_check_format(&postgres->monitor, connection->error, sizeof connection->error);
}

static bool begin_sweep(Database *database, Draft *draft, int64_t now) {
    Link *link = link_for(database, draft);
    if (!check_format(database, link))
        return false;
    return pg_rows_add_expired(link, draft, now);
}

static bool load(Database *database, Draft *draft) {
    Link *link = link_for(database, draft);
    if (!check_format(database, link))
        return false;
    return pg_rows_load(link, draft);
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
    Tally *tally = &((Postgres *)database)->monitor.tally;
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

// A table has no fixed size, so an expired game takes up no room, even before it has been swept.
static int64_t count_held(Database *database) {
    Postgres *postgres = (Postgres *)database;
    return tally_live(&postgres->monitor.tally);
}

static int64_t count_live(Database *database, int64_t now) {
    return count_held(database);
}

static void close_postgres(Database *database) {
    Postgres *postgres = (Postgres *)database;
    monitor_stop(&postgres->monitor);
    link_close(&postgres->write_link);
    link_close(&postgres->read_link);
    link_close(&postgres->poll_link);
    free(postgres);
}

// Fills in the store's name and secret.
static bool prepare_tables(Store *store) {
    PgConnection connection = {.url = store->config.location};
    if (!pg_connect_at_start(&connection))
        return false;
    pg_describe(&connection, store->name, sizeof store->name);
    PgFormat format;
    bool prepared = pg_schema_upgrade(&connection);
    if (prepared)
        prepared = pg_schema_read_format(&connection, &format);
    if (prepared)
        memcpy(store->secret, format.secret, SECRET_SIZE);
    pg_disconnect(&connection);
    return prepared;
}

Database *postgres_open(Store *store) {
    if (!prepare_tables(store))
        return NULL;
    Postgres *postgres = calloc_or_log(1, sizeof *postgres);
    if (!postgres)
        return NULL;
    postgres->base = (Database){
        .can_block = true,
        .is_shared = true,
        .begin_sweep = begin_sweep,
        .load = load,
        .commit = commit,
        .probe = probe,
        .find_changed = find_changed,
        .count_held = count_held,
        .count_live = count_live,
        .close = close_postgres,
    };
    const char *url = store->config.location;
    postgres->write_link = link_to(url);
    postgres->read_link = link_to(url);
    postgres->poll_link = link_to(url);
    if (!monitor_start(&postgres->monitor, store)) {
        close_postgres(&postgres->base);
        return NULL;
    }
    return &postgres->base;
}
