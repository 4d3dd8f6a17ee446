// A frozen server defeats statement_timeout and TCP keepalives alike, so a transaction is sent
// without blocking and polled for against our own deadline. Connecting does block, because only the
// blocking call honours connect_timeout and moves on to the next host.
//
// Statements are unnamed and every setting ends with its transaction, which is what PgBouncer's
// transaction mode asks for.
#include "link.h"

#include "bridge/clock.h"

#include <errno.h>
#include <poll.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define START_TIMEOUT (10 * SECOND)
#define RECONNECT_PAUSE (100 * MILLISECOND)

// What the URL, which comes last, says overrides these.
static const char *const keywords[] = {"connect_timeout", "target_session_attrs",
                                       "fallback_application_name", "dbname", NULL};
#define VALUES(url) ((const char *const[]){"2", "read-write", "bridge-game", url, NULL})

// Every transaction starts with this, whatever the role's defaults are.
//
// A backend that waits for a standby does not notice that we have gone, and cancelling it would
// make its unreplicated commit visible. So each transaction takes one of its link's two advisory
// locks, and fails at once, by a division by zero, while an abandoned one still has it. A link thus
// holds at most three backends.
static const char guard_sql[] =
    "SELECT 1 / pg_try_advisory_xact_lock($1)::integer, set_config('statement_timeout', $2, true),"
    " set_config('client_min_messages', 'warning', true),"
    " set_config('synchronous_commit', CASE current_setting('synchronous_commit')"
    "  WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, true)";

#define DIVISION_BY_ZERO "22012"
#define TERMINATED "57P01"
#define IDLE_TOO_LONG "57P05"

Link link_to(const char *url, int64_t timeout) {
    Link link = {.url = url, .timeout = timeout};
    randombytes_buf(&link.lock_key, sizeof link.lock_key);
    return link;
}

void link_close(Link *link) {
    PQfinish(link->connection);
    link->connection = NULL;
}

// Every failure ends the connection, since another host may be the primary now.
static bool drop(Link *link, const char *error) {
    snprintf(link->error, sizeof link->error, "%s", error);
    link->lock_key ^= 1;
    link_close(link);
    return false;
}

// A commit whose wait for the standby is cancelled still succeeds, with only a warning.
static void on_notice(void *context, const PGresult *notice) {
    const char *function = PQresultErrorField(notice, PG_DIAG_SOURCE_FUNCTION);
    ((Link *)context)->unreplicated |= function && strcmp(function, "SyncRepWaitForLSN") == 0;
}

static bool connect_link(Link *link) {
    int64_t early = link->next_connect_at - clock_ticks();
    if (early > 0)
        usleep((useconds_t)early);
    link->next_connect_at = clock_ticks() + RECONNECT_PAUSE;
    PGconn *connection = link->connection = PQconnectdbParams(keywords, VALUES(link->url), true);
    if (PQstatus(connection) != CONNECTION_OK || PQsetnonblocking(connection, true) ||
        !PQenterPipelineMode(connection))
        return drop(link, PQerrorMessage(connection));
    PQsetNoticeReceiver(connection, on_notice, link);
    PQsetErrorVerbosity(connection, PQERRORS_TERSE); // a DETAIL prints the row, id and all
    return true;
}

bool link_connect_at_start(Link *link) {
    for (int64_t deadline = clock_ticks() + START_TIMEOUT; !connect_link(link);) {
        if (clock_ticks() > deadline)
            return false;
        PGPing state = PQpingParams(keywords, VALUES(link->url), true);
        // Either it came up just now, or waiting will not help: a wrong password, say.
        if (state == PQPING_OK || state == PQPING_NO_ATTEMPT)
            return connect_link(link);
    }
    return true;
}

static bool send_statement(Link *link, const Statement *statement) {
    int count = 0;
    while (statement->parameters[count])
        count++;
    return PQsendQueryParams(link->connection, statement->sql, count, NULL, statement->parameters,
                             NULL, NULL, 0);
}

// Waits until PQgetResult will not block.
static bool await_result(Link *link) {
    PGconn *connection = link->connection;
    for (int unsent; (unsent = PQflush(connection)) >= 0 && PQisBusy(connection);) {
        struct pollfd socket = {PQsocket(connection), unsent ? POLLIN | POLLOUT : POLLIN, 0};
        int64_t left = link->deadline - clock_ticks();
        if (left <= 0)
            return drop(link, "the database did not answer in time");
        if ((poll(&socket, 1, (int)(left / MILLISECOND) + 1) < 0 && errno != EINTR) ||
            !PQconsumeInput(connection))
            return drop(link, PQerrorMessage(connection));
    }
    return !PQisBusy(connection) || drop(link, PQerrorMessage(connection));
}

// Takes the next result. It is put in `kept`, unless that is NULL.
static bool receive(Link *link, PGresult **kept) {
    PGresult *result = await_result(link) ? PQgetResult(link->connection) : NULL;
    ExecStatusType status = PQresultStatus(result);
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    snprintf(link->state, sizeof link->state, "%s", state ? state : "");
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) {
        if (await_result(link))
            PQgetResult(link->connection); // the NULL that ends each statement
    } else if (status != PGRES_PIPELINE_SYNC && link->connection) {
        drop(link, strcmp(link->state, DIVISION_BY_ZERO) == 0
                       ? "earlier transactions are still stuck in the database"
                       : PQresultErrorMessage(result));
    }
    PQclear(kept ? *kept : result);
    if (kept)
        *kept = result;
    return link->connection;
}

// Sends the whole transaction, and receives all but its commit.
static bool run_until_commit(Link *link, Statement *statements, int count) {
    char key[24];
    char timeout[24];
    snprintf(key, sizeof key, "%lld", (long long)link->lock_key);
    snprintf(timeout, sizeof timeout, "%lld", (long long)(link->timeout * 3 / 4 / MILLISECOND));
    *link->state = '\0';
    if (!link->connection && !connect_link(link))
        return false;
    link->deadline = clock_ticks() + link->timeout;
    link->unreplicated = false;
    bool going =
        send_statement(link, &(Statement){.sql = "BEGIN ISOLATION LEVEL READ COMMITTED"}) &&
        send_statement(link, &(Statement){guard_sql, .parameters = {key, timeout}});
    for (int i = 0; going && i < count; i++)
        going = send_statement(link, &statements[i]);
    if (!going || !send_statement(link, &(Statement){.sql = "COMMIT"}) ||
        !PQpipelineSync(link->connection))
        return drop(link, PQerrorMessage(link->connection));
    for (int i = -2; going && i < count; i++)
        going = receive(link, i < 0 ? NULL : &statements[i].result);
    return going;
}

bool link_run(Link *link, Statement *statements, int count, bool writes) {
    bool was_connected = link->connection;
    bool reached_commit = run_until_commit(link, statements, count);
    // The connection may have been closed while it was idle. A read is always safe to repeat, but a
    // write only if the backend itself said that it was ending.
    bool ended = strcmp(link->state, TERMINATED) == 0 || strcmp(link->state, IDLE_TOO_LONG) == 0;
    if (!reached_commit && was_connected && clock_ticks() < link->deadline && (!writes || ended))
        reached_commit = run_until_commit(link, statements, count);
    if (!reached_commit)
        return false;
    bool committed = receive(link, NULL);
    if (committed)
        receive(link, NULL); // the end of the pipeline
    if (link->unreplicated)
        return drop(link, "a commit did not wait for its synchronous standby");
    return committed || !writes;
}
