#include "session.h"

#include "common/clock.h"

// The database gives a statement up a little before we do, and so can say why.
#define STEP_TIMEOUT (60 * SECOND)

enum { FIRST_VERSION_WITH_TRANSACTION_TIMEOUT = 170000 };

static const char begin_sql[] = "BEGIN ISOLATION LEVEL READ COMMITTED;"
                                "SET LOCAL statement_timeout = '50s';"
                                "SET LOCAL idle_in_transaction_session_timeout = '60s';"
                                "SELECT set_config('synchronous_commit', 'on', true)"
                                " WHERE current_setting('synchronous_commit') <> 'remote_apply';";

bool session_execute(PgConnection *connection, const char *sql) {
    if (!PQsendQuery(connection->handle, sql))
        return pg_fail(connection, PQerrorMessage(connection->handle));
    return pg_receive(connection, clock_ticks() + STEP_TIMEOUT, NULL);
}

bool session_run(PgConnection *connection, Statement *statement) {
    if (!pg_send(connection, statement))
        return false;
    return pg_receive(connection, clock_ticks() + STEP_TIMEOUT, &statement->result);
}

bool session_number(PgConnection *connection, const char *sql, int64_t *number) {
    Statement query = {.sql = sql};
    bool succeeded = session_run(connection, &query);
    if (succeeded)
        *number = statement_number(&query, 0, 0);
    statement_release(&query);
    return succeeded;
}

bool session_clear_transaction_timeout(PgConnection *connection) {
    if (PQserverVersion(connection->handle) < FIRST_VERSION_WITH_TRANSACTION_TIMEOUT)
        return true;
    return session_execute(connection, "SET LOCAL transaction_timeout = 0");
}

static bool connect_and_begin(PgConnection *connection) {
    if (!connection->handle && !pg_connect(connection))
        return false;
    if (!session_execute(connection, begin_sql))
        return false;
    return session_clear_transaction_timeout(connection);
}

bool session_begin(PgConnection *connection) {
    bool was_connected = connection->handle != NULL;
    if (connect_and_begin(connection))
        return true;
    // The database may have closed the connection while it was idle.
    return was_connected && connect_and_begin(connection);
}

bool session_commit(PgConnection *connection) {
    if (!session_execute(connection, "COMMIT"))
        return false;
    return pg_check_replicated(connection);
}
