#include "schema.h"
#include "rows.h"

#include "bridge/log.h"
#include "bridge/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define QUOTED(text) #text
#define DIGITS_OF(number) QUOTED(number)

#define NOT_ALLOWED "42501"
#define LOCK_TIMED_OUT "55P03"

// A new database starts as format 1, and is upgraded like any other. Servers that start together
// would collide even with IF NOT EXISTS, hence the lock, whose key is "BRDG". A role that cannot
// alter tables can still start once this has been run.
//
// A running server of release 1.0 goes on working, because new columns come last and have defaults.
// Its queries queue behind the ALTER, which therefore waits only just long enough to displace an
// autovacuum. The database draws the secret, so that this text holds none and can be logged.
static const char prepare_sql[] =
    "DO $$ BEGIN"
    " PERFORM pg_advisory_xact_lock(1112687687);"
    " IF NOT EXISTS (SELECT FROM pg_tables WHERE tablename = 'bridge_format'"
    " AND schemaname = ANY (current_schemas(false))) THEN"
    " CREATE TABLE bridge_format (version integer NOT NULL);"
    " INSERT INTO bridge_format VALUES (1);"
    " CREATE TABLE bridge_games ({first @name @type NOT NULL}, PRIMARY KEY (id));"
    " CREATE INDEX ON bridge_games (expires_at);"
    " END IF;"
    " IF (SELECT max(version) FROM bridge_format) < " DIGITS_OF(
        FORMAT_VERSION) " THEN"
                        " SET LOCAL lock_timeout = '1200ms';"
                        " ALTER TABLE bridge_games {added ADD IF NOT EXISTS @name @type NOT NULL "
                        "DEFAULT @zero};"
                        " ALTER TABLE bridge_format ADD IF NOT EXISTS secret text NOT NULL DEFAULT "
                        "encode(sha256("
                        "uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()) || "
                        "uuid_send(gen_random_uuid())"
                        "), 'hex');"
                        " UPDATE bridge_format SET version = " DIGITS_OF(
                            FORMAT_VERSION) ";"
                                            " END IF; END $$;";

static bool create_or_upgrade(Link *link) {
    char sql[SQL_SIZE];
    columns_expand(sql, prepare_sql, pg_type_of);
    for (int tries = 10;; sleep(1)) {
        Statement statement = {.sql = sql};
        bool prepared = link_run(link, &statement, 1, true);
        PQclear(statement.result);
        if (prepared)
            return true;
        if (strcmp(link->state, NOT_ALLOWED) == 0)
            return log_error("cannot prepare the PostgreSQL tables: %s; ask the database's "
                             "administrator to let this role use them, and to run this: %s",
                             text_trim(link->error), sql);
        if (strcmp(link->state, LOCK_TIMED_OUT) != 0 || --tries == 0)
            return log_error("cannot prepare the PostgreSQL tables: %s", link->error);
    }
}

static bool read_format(const PGresult *row, uint8_t *secret) {
    if (PQntuples(row) == 0)
        return log_error("the table bridge_format is empty");
    long version = strtol(PQgetvalue(row, 0, 0), NULL, 10);
    if (version != FORMAT_VERSION)
        return log_error("the database has format version %ld, and this release reads 1 to %d",
                         version, FORMAT_VERSION);
    const char *hex = PQgetvalue(row, 0, PQfnumber(row, "secret"));
    return (hex && text_to_bytes(secret, SECRET_SIZE, hex, strlen(hex))) ||
           log_error("the table bridge_format has lost its secret");
}

bool pg_format_prepare(Link *link, uint8_t secret[static SECRET_SIZE]) {
    Statement select = {.sql = "SELECT * FROM bridge_format ORDER BY version DESC"};
    bool prepared = create_or_upgrade(link) &&
                    (link_run(link, &select, 1, false)
                         ? read_format(select.result, secret)
                         : log_error("cannot read the table bridge_format: %s", link->error));
    PQclear(select.result);
    return prepared;
}
