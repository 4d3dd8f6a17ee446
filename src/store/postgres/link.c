#include "link.h"

#include "common/clock.h"

#include <inttypes.h>
#include <sodium.h>

#define USUAL_TIMEOUT (2 * SECOND)
#define SLOW_TIMEOUT (10 * SECOND)
// A connection that has been kept may have gone silent, as it does when a NAT forgets it. A read
// waits on it only this long. That leaves time to reconnect and try again before the store is
// reported as not ready.
#define SILENCE_TIMEOUT SECOND

static const char begin_sql[] = "BEGIN ISOLATION LEVEL READ COMMITTED";

// A commit may wait for a standby. Such a backend does not notice that we have gone, and cancelling
// it would make its unreplicated commit visible. So a transaction that locks or writes rows takes
// one of its link's two advisory locks, and fails at once while an abandoned one still has it.
//
// The whole transaction is sent before any result is read, so only an error can stop its writes.
// Plain SQL has no statement that raises one, and a division by zero stands in for that.
#define TAKE_LOCK_OR_FAIL "1 / CASE WHEN pg_try_advisory_xact_lock($1) THEN 1 ELSE 0 END"
#define LOCK_WAS_NOT_FREE "22012" // the SQLSTATE of that division

// Such a transaction starts with this, whatever the role's defaults are. Each setting ends with its
// transaction, which is what PgBouncer's transaction mode asks for.
//
// A plain read needs only the timeout, which soon ends it if it is abandoned. A link thus holds at
// most four backends.
static const char guard_sql[] =
    "SELECT " TAKE_LOCK_OR_FAIL ","
    "       set_config('statement_timeout', $2, true),"
    "       set_config('client_min_messages', 'warning', true),"
    "       set_config('synchronous_commit',"
    "                  CASE current_setting('synchronous_commit')"
    "                  WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END,"
    "                  true)";

typedef struct {
    Statement *statements;
    int count;
    bool writes;
    bool locks_rows;
    bool is_repeatable; // It does no harm to send it again when its result is unknown.
    int64_t timeout;
    int64_t timeout_if_kept; // on a connection that was open already
    int64_t deadline;
} Transaction;

Link link_to(const char *url) {
    Link link = {.connection.url = url};
    randombytes_buf(&link.lock_key, sizeof link.lock_key);
    return link;
}

void link_close(Link *link) {
    pg_disconnect(&link->connection);
}

static bool connect_if_needed(PgConnection *connection) {
    if (connection->handle)
        return true;
    if (!pg_connect(connection))
        return false;
    if (!PQenterPipelineMode(connection->handle))
        return pg_fail(connection, PQerrorMessage(connection->handle));
    return true;
}

static bool send_sql(PgConnection *connection, const char *sql) {
    Statement statement = {.sql = sql};
    return pg_send(connection, &statement);
}

// The database gives a statement up a little before we do, and so can say why.
static int64_t statement_timeout_in_ms(const Transaction *transaction) {
    return transaction->timeout * 3 / 4 / MILLISECOND;
}

// PostgreSQL need not plan a SET, so this is quicker than the guard. A SET takes no parameters.
static bool send_timeout(PgConnection *connection, const Transaction *transaction) {
    char sql[64];
    snprintf(sql, sizeof sql, "SET LOCAL statement_timeout = %" PRId64,
             statement_timeout_in_ms(transaction));
    return send_sql(connection, sql);
}

static bool send_guard(Link *link, const Transaction *transaction) {
    if (!transaction->locks_rows)
        return send_timeout(&link->connection, transaction);
    Statement guard = {.sql = guard_sql};
    statement_bind_number(&guard, 0, link->lock_key);
    statement_bind_number(&guard, 1, statement_timeout_in_ms(transaction));
    bool sent = pg_send(&link->connection, &guard);
    statement_release(&guard);
    return sent;
}

static bool send_transaction(Link *link, const Transaction *transaction) {
    PgConnection *connection = &link->connection;
    if (!send_sql(connection, begin_sql))
        return false;
    if (!send_guard(link, transaction))
        return false;
    for (int i = 0; i < transaction->count; i++) {
        if (!pg_send(connection, &transaction->statements[i]))
            return false;
    }
    if (!send_sql(connection, "COMMIT"))
        return false;
    if (!PQpipelineSync(connection->handle))
        return pg_fail(connection, PQerrorMessage(connection->handle));
    return true;
}

static bool receive_guard(PgConnection *connection, int64_t deadline) {
    if (pg_receive(connection, deadline, NULL))
        return true;
    if (pg_failed_with(connection, LOCK_WAS_NOT_FREE))
        return pg_fail(connection, "earlier transactions are still stuck in the database");
    return false;
}

static bool receive_until_commit(PgConnection *connection, const Transaction *transaction) {
    int64_t deadline = transaction->deadline;
    bool has_begun = pg_receive(connection, deadline, NULL);
    if (!has_begun)
        return false;
    if (!receive_guard(connection, deadline))
        return false;
    for (int i = 0; i < transaction->count; i++) {
        if (!pg_receive(connection, deadline, &transaction->statements[i].result))
            return false;
    }
    return true;
}

// Sends the whole transaction, and receives all but its commit.
static bool run_until_commit(Link *link, Transaction *transaction) {
    bool is_kept = link->connection.handle != NULL;
    if (!connect_if_needed(&link->connection))
        return false;
    int64_t timeout = is_kept ? transaction->timeout_if_kept : transaction->timeout;
    transaction->deadline = clock_ticks() + timeout;
    if (!send_transaction(link, transaction))
        return false;
    return receive_until_commit(&link->connection, transaction);
}

static bool receive_commit(PgConnection *connection, const Transaction *transaction) {
    bool committed = pg_receive(connection, transaction->deadline, NULL);
    if (committed)
        pg_receive(connection, transaction->deadline, NULL); // This is the end of the pipeline.
    if (!pg_check_replicated(connection))
        return false;
    return committed || !transaction->writes;
}

// A connection may have been closed while it was idle. A change to a game is safe to repeat only
// if the backend itself said that it was ending.
static bool may_repeat(const Link *link, const Transaction *transaction) {
    return transaction->is_repeatable || pg_was_dismissed(&link->connection);
}

// The backend of a failed transaction may still hold the lock, so the next takes the other one.
static void switch_lock(Link *link) {
    link->lock_key ^= 1;
}

static bool run_transaction(Link *link, Transaction *transaction) {
    bool was_connected = link->connection.handle != NULL;
    bool succeeded = run_until_commit(link, transaction);
    if (!succeeded && was_connected && may_repeat(link, transaction)) {
        switch_lock(link);
        succeeded = run_until_commit(link, transaction);
    }
    if (succeeded)
        succeeded = receive_commit(&link->connection, transaction);
    if (!link->connection.handle)
        switch_lock(link);
    return succeeded;
}

bool link_read(Link *link, Statement *statement) {
    Transaction transaction = {
        .statements = statement,
        .count = 1,
        .is_repeatable = true,
        .timeout = USUAL_TIMEOUT,
        .timeout_if_kept = SILENCE_TIMEOUT,
    };
    return run_transaction(link, &transaction);
}

bool link_read_slowly(Link *link, Statement *statement) {
    Transaction transaction = {
        .statements = statement,
        .count = 1,
        .is_repeatable = true,
        .timeout = SLOW_TIMEOUT,
        .timeout_if_kept = SLOW_TIMEOUT,
    };
    return run_transaction(link, &transaction);
}

bool link_read_locking(Link *link, Statement *statement) {
    Transaction transaction = {
        .statements = statement,
        .count = 1,
        .is_repeatable = true,
        .locks_rows = true,
        .timeout = USUAL_TIMEOUT,
        .timeout_if_kept = SILENCE_TIMEOUT,
    };
    return run_transaction(link, &transaction);
}

bool link_write(Link *link, Statement *statements, int count) {
    Transaction transaction = {
        .statements = statements,
        .count = count,
        .writes = true,
        .locks_rows = true,
        .timeout = USUAL_TIMEOUT,
        .timeout_if_kept = USUAL_TIMEOUT,
    };
    return run_transaction(link, &transaction);
}
