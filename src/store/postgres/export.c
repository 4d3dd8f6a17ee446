#include "export.h"
#include "../format.h"
#include "rows.h"
#include "schema.h"
#include "session.h"

#include "common/log.h"

#include <sodium.h>
#include <string.h>

#define PG_NO_SUCH_TABLE "42P01"

// Row-level security hides rows without a word. With row_security off, it fails the query instead.
static const char begin_sql[] = "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY;"
                                "SET LOCAL statement_timeout = 0;"
                                "SET LOCAL idle_in_transaction_session_timeout = 0;"
                                "SET LOCAL lock_timeout = '30s';"
                                "SET LOCAL row_security = off;";

// The lock comes before the snapshot. Otherwise someone could truncate or replace the tables in
// between, and the snapshot would see neither the old games nor the new.
static const char lock_sql[] = "LOCK TABLE bridge_games, bridge_format IN ACCESS SHARE MODE";

static bool refuse(const PgExport *export) {
    if (pg_failed_with(&export->connection, PG_NO_SUCH_TABLE))
        return log_error("the database %s holds no bridge-game store", export->name);
    return log_error("cannot read the store %s: %s", export->name, export->connection.error);
}

static bool read_format(PgExport *export) {
    PgFormat format;
    if (!pg_schema_read_format(&export->connection, &format))
        return false;
    export->version = format.version;
    if (format.version >= FIRST_FORMAT_WITH_SECRET)
        memcpy(export->secret, format.secret, SECRET_SIZE);
    else
        randombytes_buf(export->secret, SECRET_SIZE);
    return true;
}

bool pg_export_begin(PgExport *export, const char *url) {
    *export = (PgExport){.connection.url = url};
    PgConnection *connection = &export->connection;
    if (!pg_connect_at_start(connection))
        return false;
    pg_describe(connection, export->name, sizeof export->name);
    if (!session_execute(connection, begin_sql))
        return refuse(export);
    if (!session_clear_transaction_timeout(connection))
        return refuse(export);
    if (!session_execute(connection, lock_sql))
        return refuse(export);
    if (!read_format(export))
        return false;
    if (!session_number(connection, "SELECT count(*) FROM bridge_games", &export->games))
        return refuse(export);
    return true;
}

static bool take_rows(PgExport *export, const Statement *fetch, TakeRecord *take, void *context) {
    for (int row = 0; row < PQntuples(fetch->result); row++) {
        Record record;
        if (!pg_rows_read_game(fetch, row, &record))
            export->impossible++;
        else if (!take(context, &record))
            return false;
    }
    return true;
}

bool pg_export_games(PgExport *export, TakeRecord *take, void *context) {
    if (!session_execute(&export->connection, pg_rows_declare_cursor_sql(export->version)))
        return refuse(export);
    Statement fetch = {.sql = "FETCH 5000 FROM games"};
    bool succeeded;
    do {
        if (session_run(&export->connection, &fetch))
            succeeded = take_rows(export, &fetch, take, context);
        else
            succeeded = refuse(export);
    } while (succeeded && PQntuples(fetch.result) > 0);
    statement_release(&fetch);
    return succeeded;
}

// Disconnecting ends the transaction, which has nothing to commit.
void pg_export_end(PgExport *export) {
    pg_disconnect(&export->connection);
}
