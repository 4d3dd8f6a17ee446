#include "schema.h"
#include "../format.h"
#include "session.h"

#include "bridge/log.h"
#include "bridge/text.h"

#include <string.h>
#include <unistd.h>

enum { UPGRADE_TRIES = 10 };

// Each migration leads to the version at its index, and is never edited once it is released. A new
// database goes through all of them.
static const char *const migrations[FORMAT_VERSION + 1] = {
    [1] = "CREATE TABLE bridge_format (version integer NOT NULL);"
          " INSERT INTO bridge_format VALUES (1);"
          " CREATE TABLE bridge_games ("
          "id uuid PRIMARY KEY,"
          " status text NOT NULL,"
          " stepped integer NOT NULL,"
          " attempts integer NOT NULL,"
          " version integer NOT NULL,"
          " expires_at bigint NOT NULL,"
          " salt text NOT NULL,"
          " bridge text NOT NULL,"
          " preset boolean NOT NULL);"
          " CREATE INDEX ON bridge_games (expires_at);",

    // A running server of release 1.0 goes on working, because the new columns come last and have
    // defaults. The database draws the secret, so that this text holds none and can be logged.
    [2] = "ALTER TABLE bridge_games"
          " ADD IF NOT EXISTS seeded boolean NOT NULL DEFAULT false,"
          " ADD IF NOT EXISTS falls text NOT NULL DEFAULT '';"
          " ALTER TABLE bridge_format ADD IF NOT EXISTS secret text NOT NULL DEFAULT encode(sha256("
          "uuid_send(gen_random_uuid()) ||"
          " uuid_send(gen_random_uuid()) ||"
          " uuid_send(gen_random_uuid())), 'hex');"
          " UPDATE bridge_format SET version = 2;",
};

// Servers that start together would collide even with IF NOT EXISTS, so they take turns. The lock's
// key spells "BRDG".
static const char take_turn_sql[] = "SELECT pg_advisory_xact_lock(1112687687)";

// Running servers' queries queue behind an ALTER TABLE that waits. It therefore waits only just
// long enough to displace an autovacuum.
static const char limit_wait_sql[] = "SET LOCAL lock_timeout = '1200ms'";

static const char count_tables_sql[] =
    "SELECT count(*) FROM pg_tables"
    " WHERE tablename = 'bridge_format' AND schemaname = ANY (current_schemas(false))";

// A database without our tables has version 0.
static bool read_version(PgConnection *connection, int64_t *version) {
    int64_t tables;
    if (!session_number(connection, count_tables_sql, &tables))
        return false;
    *version = 0;
    if (tables == 0)
        return true;
    return session_number(connection, "SELECT coalesce(max(version), -1) FROM bridge_format",
                          version);
}

// `version` is set to the one that was found, if it gets that far.
static bool try_upgrade(PgConnection *connection, int64_t *version) {
    if (!session_begin(connection))
        return false;
    if (!session_execute(connection, take_turn_sql))
        return false;
    if (!read_version(connection, version))
        return false;
    if (!session_execute(connection, limit_wait_sql))
        return false;
    for (int64_t next = *version + 1; next > 0 && next <= FORMAT_VERSION; next++) {
        if (!session_execute(connection, migrations[next]))
            return false;
    }
    return session_commit(connection);
}

static bool ask_for_administrator(PgConnection *connection, int64_t version) {
    char sql[2048] = "";
    for (int64_t next = version + 1; next > 0 && next <= FORMAT_VERSION; next++) {
        size_t length = strlen(sql);
        snprintf(sql + length, sizeof sql - length, " %s", migrations[next]);
    }
    return log_error("cannot prepare the PostgreSQL tables: %s; ask the database's administrator "
                     "to let this role use them, and to run this: BEGIN;%s COMMIT;",
                     text_trim(connection->error), sql);
}

static bool upgrade(PgConnection *connection) {
    for (int tries = 1;; tries++) {
        int64_t version = FORMAT_VERSION;
        if (try_upgrade(connection, &version))
            return true;
        if (pg_failed_with(connection, PG_NOT_ALLOWED))
            return ask_for_administrator(connection, version);
        if (!pg_failed_with(connection, PG_LOCK_TIMED_OUT) || tries == UPGRADE_TRIES)
            return log_error("cannot prepare the PostgreSQL tables: %s", connection->error);
        sleep(1);
    }
}

static bool read_format(const Statement *select, uint8_t *secret) {
    if (PQntuples(select->result) == 0)
        return log_error("the table bridge_format is empty");
    int64_t version = statement_number(select, 0, 0);
    if (version != FORMAT_VERSION)
        return log_error("the database has format version %lld, and this release reads 1 to %d",
                         (long long)version, FORMAT_VERSION);
    const char *hex = PQgetvalue(select->result, 0, PQfnumber(select->result, "secret"));
    if (!hex || !text_to_bytes(secret, SECRET_SIZE, hex, strlen(hex)))
        return log_error("the table bridge_format has lost its secret");
    return true;
}

bool pg_schema_prepare(PgConnection *connection, uint8_t secret[static SECRET_SIZE]) {
    if (!upgrade(connection))
        return false;
    Statement select = {.sql = "SELECT * FROM bridge_format ORDER BY version DESC"};
    bool prepared = session_run(connection, &select);
    if (prepared)
        prepared = read_format(&select, secret);
    else
        log_error("cannot read the table bridge_format: %s", connection->error);
    statement_release(&select);
    return prepared;
}
