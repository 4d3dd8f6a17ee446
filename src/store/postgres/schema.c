#include "schema.h"
#include "../format.h"
#include "session.h"

#include "common/log.h"
#include "common/text.h"

#include <assert.h>
#include <string.h>
#include <unistd.h>

enum { LOCK_TRIES = 20 };

// These stand in for a version.
enum { NO_TABLES = 0, NO_VERSION = -1, ONE_TABLE_LOST = -2 };

// Each migration leads to the version at its index, and is never edited once it is released. A new
// database goes through all of them.
static const char *const migrations[] = {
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
    // Under a publication, a table with no key takes an UPDATE only while it has a replica
    // identity.
    [2] = "ALTER TABLE bridge_games"
          " ADD IF NOT EXISTS seeded boolean NOT NULL DEFAULT false,"
          " ADD IF NOT EXISTS falls text NOT NULL DEFAULT '';"
          " ALTER TABLE bridge_format ADD IF NOT EXISTS secret text NOT NULL DEFAULT encode(sha256("
          "uuid_send(gen_random_uuid()) ||"
          " uuid_send(gen_random_uuid()) ||"
          " uuid_send(gen_random_uuid())), 'hex');"
          " ALTER TABLE bridge_format REPLICA IDENTITY FULL;"
          " UPDATE bridge_format SET version = 2;"
          " ALTER TABLE bridge_format REPLICA IDENTITY DEFAULT;",
};
static_assert(COUNT_OF(migrations) == FORMAT_VERSION + 1, "each format has its migration");

// Servers that start together would collide even with IF NOT EXISTS, so they take turns. The lock's
// key spells "BRDG".
static const char take_turn_sql[] = "SELECT pg_advisory_xact_lock(1112687687)";

// The first lock holds up no player, and waits long enough to displace an autovacuum. Every query
// queues behind the second while it waits, as it does for the whole of a pg_dump. So that wait is
// too short to fail a request, however many servers take turns at it.
static const char lock_tables_sql[] =
    "SET LOCAL lock_timeout = '1200ms';"
    "LOCK TABLE bridge_games, bridge_format IN SHARE UPDATE EXCLUSIVE MODE;"
    "SET LOCAL lock_timeout = '100ms';"
    "LOCK TABLE bridge_games, bridge_format IN ACCESS EXCLUSIVE MODE;";

static const char count_tables_sql[] =
    "SELECT count(*) FROM pg_tables"
    " WHERE tablename = $1 AND schemaname = ANY (current_schemas(false))";

// Its columns depend on the format, which is what it is read to find out.
static const char read_format_sql[] = "SELECT * FROM bridge_format";

bool pg_schema_has_table(PgConnection *connection, const char *table, bool *exists) {
    Statement count = {.sql = count_tables_sql};
    statement_bind_text(&count, 0, table);
    bool succeeded = session_run(connection, &count);
    *exists = succeeded && statement_number(&count, 0, 0) > 0;
    statement_release(&count);
    return succeeded;
}

static bool read_version(PgConnection *connection, int64_t *version) {
    bool has_games;
    bool has_format;
    if (!pg_schema_has_table(connection, "bridge_games", &has_games))
        return false;
    if (!pg_schema_has_table(connection, "bridge_format", &has_format))
        return false;
    if (!has_format) {
        *version = has_games ? ONE_TABLE_LOST : NO_TABLES;
        return true;
    }
    if (!session_number(connection, "SELECT coalesce(max(version), -1) FROM bridge_format",
                        version))
        return false;
    // A newer format may have other tables.
    if (!has_games && *version <= FORMAT_VERSION)
        *version = ONE_TABLE_LOST;
    return true;
}

static bool needs_migration(int64_t version) {
    return version >= NO_TABLES && version < FORMAT_VERSION;
}

// `version` is set to the one that was found, if it gets that far.
static bool try_to_begin(PgConnection *connection, bool exclusive, int64_t *version) {
    if (!session_begin(connection))
        return false;
    if (!session_execute(connection, take_turn_sql))
        return false;
    if (!read_version(connection, version))
        return false;
    if (*version == ONE_TABLE_LOST && exclusive) {
        *version = NO_TABLES;
        if (!session_execute(connection, "DROP TABLE IF EXISTS bridge_games, bridge_format"))
            return false;
    }
    bool must_lock = *version != NO_TABLES && (exclusive || needs_migration(*version));
    if (must_lock && !session_execute(connection, lock_tables_sql))
        return false;
    for (int64_t from = *version; needs_migration(from); from++) {
        if (!session_execute(connection, migrations[from + 1]))
            return false;
    }
    return true;
}

static bool refuse(PgConnection *connection, int64_t version) {
    if (!pg_failed_with(connection, PG_NOT_ALLOWED) || !needs_migration(version))
        return log_error("cannot prepare the PostgreSQL tables: %s", connection->error);
    char sql[2048] = "";
    for (int64_t from = version; needs_migration(from); from++) {
        size_t length = strlen(sql);
        snprintf(sql + length, sizeof sql - length, " %s", migrations[from + 1]);
    }
    return log_error("cannot prepare the PostgreSQL tables: %s; ask the database's administrator "
                     "to let this role use them, and to run this: BEGIN;%s COMMIT;",
                     text_trim(connection->error), sql);
}

static void describe_unknown_version(PgFormat *format) {
    snprintf(format->fault, sizeof format->fault,
             "the database has format version %d, and this release reads 1 to %d", format->version,
             FORMAT_VERSION);
}

// Begins a transaction, and brings the tables to FORMAT_VERSION in it.
static bool begin_upgraded(PgConnection *connection, bool exclusive) {
    int64_t version = NO_VERSION;
    int tries = 1;
    while (!try_to_begin(connection, exclusive, &version)) {
        if (!pg_failed_with(connection, PG_LOCK_TIMED_OUT) || tries == LOCK_TRIES)
            return refuse(connection, version);
        tries++;
        sleep(1);
    }
    if (version == ONE_TABLE_LOST)
        return log_error("one of the tables bridge_games and bridge_format has been dropped; mend "
                         "the store from a backup, with bridge-game restore --replace");
    if (version > FORMAT_VERSION) {
        PgFormat format = {.version = (int)version};
        describe_unknown_version(&format);
        return log_error("%s", format.fault);
    }
    return true;
}

bool pg_schema_upgrade(PgConnection *connection) {
    if (!begin_upgraded(connection, false))
        return false;
    if (!session_commit(connection))
        return log_error("cannot prepare the PostgreSQL tables: %s", connection->error);
    return true;
}

bool pg_schema_begin_exclusive(PgConnection *connection) {
    return begin_upgraded(connection, true);
}

static bool parse_secret(const PGresult *result, uint8_t *secret) {
    int column = PQfnumber(result, "secret");
    if (column < 0)
        return false;
    const char *hex = PQgetvalue(result, 0, column);
    return text_to_bytes(secret, SECRET_SIZE, hex, strlen(hex));
}

static void parse_format(const Statement *select, PgFormat *format) {
    *format = (PgFormat){0};
    int rows = PQntuples(select->result);
    if (rows == 0) {
        stpcpy(format->fault, "the table bridge_format is empty");
        return;
    }
    if (rows > 1) {
        snprintf(format->fault, sizeof format->fault,
                 "the table bridge_format has %d rows, as it does after a dump is loaded over "
                 "existing tables; drop bridge_format and bridge_games and load the dump again, or "
                 "delete all but the row whose secret you want",
                 rows);
        return;
    }
    format->version = (int)statement_number(select, 0, 0);
    if (format->version < 1 || format->version > FORMAT_VERSION) {
        describe_unknown_version(format);
        return;
    }
    if (format->version >= FIRST_FORMAT_WITH_SECRET &&
        !parse_secret(select->result, format->secret))
        stpcpy(format->fault, "the table bridge_format has lost its secret");
}

bool pg_schema_read_format(PgConnection *connection, PgFormat *format) {
    Statement select = {.sql = read_format_sql};
    bool succeeded = session_run(connection, &select);
    if (succeeded)
        parse_format(&select, format);
    statement_release(&select);
    if (!succeeded)
        return log_error("cannot read the table bridge_format: %s", connection->error);
    if (format->fault[0] != '\0')
        return log_error("%s", format->fault);
    return true;
}

bool pg_schema_poll_format(Link *link, PgFormat *format) {
    Statement select = {.sql = read_format_sql};
    bool succeeded = link_read(link, &select);
    if (succeeded)
        parse_format(&select, format);
    statement_release(&select);
    return succeeded;
}
