// docs/storage.md describes the format. bench/pgbench.sql repeats a game's statements.
#include "rows.h"
#include "../backend.h"

#include "bridge/log.h"
#include "bridge/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };

#define PARAMETERS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NUMBER(number) text_from_number((uint64_t)(number), (char[TEXT_DECIMAL_SIZE]){0})
#define HEX(bytes, size) text_from_bytes((char[2 *(size) + 1]){0}, bytes, size)

// One statement, so one transaction. Servers that start together would collide even with IF NOT
// EXISTS, hence the lock, whose key is "BRDG". A role that cannot create tables can still start.
static const char prepare_sql[] =
    "DO $$ BEGIN"
    " PERFORM pg_advisory_xact_lock(1112687687);"
    " IF NOT EXISTS (SELECT FROM pg_tables WHERE tablename = 'bridge_format'"
    "                AND schemaname = ANY (current_schemas(false))) THEN"
    "  CREATE TABLE bridge_format (version integer NOT NULL);"
    "  INSERT INTO bridge_format VALUES (1);"
    "  CREATE TABLE bridge_games (id uuid PRIMARY KEY, status text NOT NULL,"
    "   stepped integer NOT NULL, attempts integer NOT NULL, version integer NOT NULL,"
    "   expires_at bigint NOT NULL, salt text NOT NULL, bridge text NOT NULL,"
    "   preset boolean NOT NULL);"
    "  CREATE INDEX ON bridge_games (expires_at);"
    " END IF; "
    "END $$";

bool pg_games_prepare(PgLink *link) {
    int64_t version = -1;
    if (pg_change(link, prepare_sql, NULL) < 0 ||
        (version = pg_number(link, "SELECT max(version) FROM bridge_format", NULL)) < 0)
        return log_error("cannot prepare the PostgreSQL tables: %s", link->error);
    return version == FORMAT_VERSION ||
           log_error("the database has format version %lld, and this release reads version %d",
                     (long long)version, FORMAT_VERSION);
}

static int64_t number_at(const PGresult *row, int column) {
    return strtoll(PQgetvalue(row, 0, column), NULL, 10);
}

static bool read_record(const PGresult *row, Record *record) {
    enum { STATUS, STEPPED, ATTEMPTS, VERSION, EXPIRES_AT, SALT, BRIDGE, PRESET };
    RecordColumns columns = {.bridge = PQgetvalue(row, 0, BRIDGE),
                             .status = PQgetvalue(row, 0, STATUS),
                             .preset = *PQgetvalue(row, 0, PRESET) == 't',
                             .stepped = number_at(row, STEPPED),
                             .attempts = number_at(row, ATTEMPTS),
                             .version = number_at(row, VERSION),
                             .expires_at = number_at(row, EXPIRES_AT)};
    const char *salt = PQgetvalue(row, 0, SALT);
    return text_to_bytes(record->salt, SALT_SIZE, salt, strlen(salt)) &&
           record_restore(record, &columns);
}

int64_t pg_games_select(PgLink *link, const uint8_t id[static ID_SIZE], Record *record) {
    PGresult *row = pg_query(link,
                             "SELECT status, stepped, attempts, version, expires_at, salt, bridge,"
                             " preset FROM bridge_games WHERE id = $1",
                             PARAMETERS(HEX(id, ID_SIZE)));
    int64_t found = row ? PQntuples(row) : -1;
    memcpy(record->id, id, ID_SIZE);
    if (found > 0 && !read_record(row, record)) {
        snprintf(link->error, sizeof link->error, "the game %s... is impossible", HEX(id, 4));
        found = -1;
    }
    PQclear(row);
    return found;
}

int64_t pg_games_insert(PgLink *link, const Record *record) {
    char bridge[BRIDGE_TEXT_SIZE];
    bridge_format(record->game.bridge, bridge);
    return pg_change(link,
                     "INSERT INTO bridge_games VALUES ($1, 'playing', 0, 1, 0, $2, $3, $4, $5)",
                     PARAMETERS(HEX(record->id, ID_SIZE), NUMBER(record->expires_at),
                                HEX(record->salt, SALT_SIZE), bridge, NUMBER(record->preset)));
}

int64_t pg_games_replace(PgLink *link, const Record *record, int32_t version) {
    const char *id = HEX(record->id, ID_SIZE);
    if (record->expires_at == DELETED)
        return pg_change(link, "DELETE FROM bridge_games WHERE id = $1 AND version = $2",
                         PARAMETERS(id, NUMBER(version)));
    return pg_change(link,
                     "UPDATE bridge_games SET status = $3, stepped = $4, attempts = $5,"
                     " version = $6, expires_at = $7 WHERE id = $1 AND version = $2",
                     PARAMETERS(id, NUMBER(version), record_status(record),
                                NUMBER(record->game.stepped), NUMBER(record->game.attempts),
                                NUMBER(record->version), NUMBER(record->expires_at)));
}

// FOR UPDATE checks the expiry again under the row's lock, so a game just played is spared.
int64_t pg_games_sweep(PgLink *link, int64_t now) {
    return pg_change(link,
                     "DELETE FROM bridge_games WHERE id = ANY (ARRAY(SELECT id FROM bridge_games"
                     " WHERE expires_at <= $1 LIMIT 1000 FOR UPDATE SKIP LOCKED))",
                     PARAMETERS(NUMBER(now)));
}

int64_t pg_games_count(PgLink *link, int64_t now) {
    return pg_number(link, "SELECT count(*) FROM bridge_games WHERE expires_at > $1",
                     PARAMETERS(NUMBER(now)));
}
