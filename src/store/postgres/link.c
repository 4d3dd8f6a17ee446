// A frozen server defeats statement_timeout and TCP keepalives alike, so a query is sent without
// blocking and polled for against our own deadline. Connecting does block, because only the
// blocking call honours connect_timeout and moves on to the next host.
//
// Statements are unnamed and no session state is set, which is what PgBouncer's transaction mode
// asks for.
#include "link.h"

#include "bridge/clock.h"
#include "bridge/log.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define START_PATIENCE (10 * SECOND)

// What the URL, which comes last, says overrides these.
static const char *const keywords[] = {"connect_timeout", "target_session_attrs",
                                       "fallback_application_name", "dbname", NULL};
#define VALUES(url) ((const char *const[]){"2", "read-write", "bridge-game", url, NULL})

void pg_disconnect(PgLink *link) {
    PQfinish(link->connection);
    link->connection = NULL;
}

static bool drop(PgLink *link, const char *error) {
    snprintf(link->error, sizeof link->error, "%s", error);
    pg_disconnect(link);
    return false;
}

static void ignore_notice(void *context, const char *message) {
}

bool pg_connect(PgLink *link, const char *url) {
    link->connection = PQconnectdbParams(keywords, VALUES(url), true);
    if (PQstatus(link->connection) != CONNECTION_OK || PQsetnonblocking(link->connection, true))
        return drop(link, PQerrorMessage(link->connection));
    PQsetNoticeProcessor(link->connection, ignore_notice, NULL);
    PQsetErrorVerbosity(link->connection, PQERRORS_TERSE); // a DETAIL prints the row, id and all
    return true;
}

bool pg_connect_patiently(PgLink *link, const char *url) {
    int64_t deadline = clock_ticks() + START_PATIENCE;
    while (!pg_connect(link, url)) {
        if (clock_ticks() > deadline)
            return false;
        PGPing state = PQpingParams(keywords, VALUES(url), true);
        // Either it came up just now, or waiting will not help: a wrong password, say.
        if (state == PQPING_OK || state == PQPING_NO_ATTEMPT)
            return pg_connect(link, url);
        usleep(200 * MILLISECOND);
    }
    return true;
}

void pg_check_idle(PgLink *link) {
    struct pollfd socket = {.fd = PQsocket(link->connection), .events = POLLRDHUP};
    if (poll(&socket, 1, 0) > 0)
        drop(link, "the database closed the connection");
}

// Waits until PQgetResult will not block.
static bool await_result(PgLink *link) {
    PGconn *connection = link->connection;
    for (int unsent; (unsent = PQflush(connection)) != 0 || PQisBusy(connection);) {
        struct pollfd socket = {PQsocket(connection), unsent ? POLLIN | POLLOUT : POLLIN, 0};
        int64_t left = link->deadline - clock_ticks();
        if (left <= 0)
            return drop(link, "the database did not answer in time");
        if (unsent < 0 || (poll(&socket, 1, (int)(left / MILLISECOND) + 1) < 0 && errno != EINTR) ||
            !PQconsumeInput(connection))
            return drop(link, PQerrorMessage(connection));
    }
    return true;
}

static bool succeeded(PgLink *link, const PGresult *result) {
    if (PQresultStatus(result) == PGRES_COMMAND_OK || PQresultStatus(result) == PGRES_TUPLES_OK)
        return true;
    snprintf(link->error, sizeof link->error, "%s", PQresultErrorMessage(result));
    // 25006: the server has become read-only, and another host may be the primary now.
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (PQstatus(link->connection) != CONNECTION_OK || !state || strcmp(state, "25006") == 0)
        pg_disconnect(link);
    return false;
}

PGresult *pg_query(PgLink *link, const char *sql, const char *const *parameters) {
    int count = 0;
    while (parameters && parameters[count])
        count++;
    if (!PQsendQueryParams(link->connection, sql, count, NULL, parameters, NULL, NULL, 0)) {
        drop(link, PQerrorMessage(link->connection));
        return NULL;
    }
    // The commit comes after the statement's own result, and can fail: the last result counts.
    PGresult *result = NULL;
    for (PGresult *next; await_result(link) && (next = PQgetResult(link->connection));) {
        PQclear(result);
        result = next;
    }
    if (link->connection && succeeded(link, result))
        return result;
    PQclear(result);
    return NULL;
}

int64_t pg_change(PgLink *link, const char *sql, const char *const *parameters) {
    PGresult *result = pg_query(link, sql, parameters);
    int64_t rows = result ? strtoll(PQcmdTuples(result), NULL, 10) : -1;
    PQclear(result);
    return rows;
}

int64_t pg_number(PgLink *link, const char *sql, const char *const *parameters) {
    PGresult *result = pg_query(link, sql, parameters);
    int64_t number = PQntuples(result) == 1 ? strtoll(PQgetvalue(result, 0, 0), NULL, 10) : -1;
    PQclear(result);
    return number;
}
