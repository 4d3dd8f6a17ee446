// A frozen server defeats statement_timeout and TCP keepalives alike, so statements are sent
// without blocking, and polled for against our own deadline. Connecting does block, because only
// the blocking call honours connect_timeout and moves on to the next host.
#include "connection.h"

#include "common/clock.h"
#include "common/log.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#define START_TIMEOUT (10 * SECOND)
#define RECONNECT_PAUSE (100 * MILLISECOND)

#define PG_TERMINATED "57P01"
#define PG_IDLE_TOO_LONG "57P05"

// libpq takes its settings as two lists, each of which ends with a NULL.
typedef struct {
    const char *keywords[8];
    const char *values[8];
    int count;
} Settings;

static void add_setting(Settings *settings, const char *keyword, const char *value) {
    settings->keywords[settings->count] = keyword;
    settings->values[settings->count] = value;
    settings->count++;
}

// The URL comes last, so what it says overrides the rest. The system's own first keepalive would
// come after two hours, long after a NAT has forgotten an idle connection.
static Settings make_settings(const char *url, const char *kind_of_host) {
    Settings settings = {0};
    add_setting(&settings, "connect_timeout", "2");
    add_setting(&settings, "keepalives_idle", "30");
    add_setting(&settings, "target_session_attrs", kind_of_host);
    add_setting(&settings, "fallback_application_name", "bridge-game");
    add_setting(&settings, "dbname", url);
    return settings;
}

void pg_disconnect(PgConnection *connection) {
    PQfinish(connection->handle);
    connection->handle = NULL;
}

bool pg_fail(PgConnection *connection, const char *error) {
    snprintf(connection->error, sizeof connection->error, "%s", error);
    connection->state[0] = '\0';
    pg_disconnect(connection);
    return false;
}

static bool fail_as_libpq_says(PgConnection *connection) {
    return pg_fail(connection, PQerrorMessage(connection->handle));
}

bool pg_failed_with(const PgConnection *connection, const char *state) {
    return strcmp(connection->state, state) == 0;
}

bool pg_was_dismissed(const PgConnection *connection) {
    return pg_failed_with(connection, PG_TERMINATED) ||
           pg_failed_with(connection, PG_IDLE_TOO_LONG);
}

// A commit whose wait for the standby is cancelled still succeeds, with only a warning.
static void on_notice(void *context, const PGresult *notice) {
    PgConnection *connection = context;
    const char *function = PQresultErrorField(notice, PG_DIAG_SOURCE_FUNCTION);
    if (function && strcmp(function, "SyncRepWaitForLSN") == 0)
        connection->unreplicated = true;
}

bool pg_check_replicated(PgConnection *connection) {
    if (connection->unreplicated)
        return pg_fail(connection, "a commit did not wait for its synchronous standby");
    return true;
}

static void pause_between_connects(PgConnection *connection) {
    int64_t too_early_by = connection->next_connect_at - clock_ticks();
    if (too_early_by > 0)
        usleep((useconds_t)too_early_by);
    connection->next_connect_at = clock_ticks() + RECONNECT_PAUSE;
}

static PGconn *connect_to(const char *url, const char *kind_of_host) {
    Settings settings = make_settings(url, kind_of_host);
    return PQconnectdbParams(settings.keywords, settings.values, true);
}

// The hosts may come from the environment as well as from the URL, so libpq is asked for them.
static bool has_several_hosts(PGconn *handle) {
    bool has_several = false;
    PQconninfoOption *options = PQconninfo(handle);
    for (const PQconninfoOption *option = options; option && option->keyword; option++) {
        bool names_hosts =
            strcmp(option->keyword, "host") == 0 || strcmp(option->keyword, "hostaddr") == 0;
        if (names_hosts && option->val && strchr(option->val, ','))
            has_several = true;
    }
    PQconninfoFree(options);
    return has_several;
}

// Among several hosts only the one that takes writes will do, since any other may be out of date. A
// lone host is taken as it is. A read-only one can still serve reads. It may also be a PgBouncer
// that once saw a standby, and reports a standby even after the promotion.
static PGconn *connect_to_best_host(const char *url) {
    PGconn *handle = connect_to(url, "read-write");
    if (PQstatus(handle) == CONNECTION_OK || has_several_hosts(handle))
        return handle;
    PQfinish(handle);
    return connect_to(url, "any");
}

bool pg_connect(PgConnection *connection) {
    pause_between_connects(connection);
    connection->handle = connect_to_best_host(connection->url);
    connection->unreplicated = false;
    if (PQstatus(connection->handle) != CONNECTION_OK)
        return fail_as_libpq_says(connection);
    if (PQsetnonblocking(connection->handle, true) != 0)
        return fail_as_libpq_says(connection);
    PQsetNoticeReceiver(connection->handle, on_notice, connection);
    // An error's DETAIL would print the row, with its id.
    PQsetErrorVerbosity(connection->handle, PQERRORS_TERSE);
    return true;
}

// Returns whether the database refuses connections for now, or does not answer.
static bool may_be_starting(const char *url) {
    Settings settings = make_settings(url, "read-write");
    PGPing ping = PQpingParams(settings.keywords, settings.values, true);
    return ping == PQPING_REJECT || ping == PQPING_NO_RESPONSE;
}

bool pg_connect_at_start(PgConnection *connection) {
    int64_t deadline = clock_ticks() + START_TIMEOUT;
    bool connected = pg_connect(connection);
    // Once the database is up there is one more try, since it may have come up only just now.
    bool is_worth_waiting = true;
    while (!connected && is_worth_waiting && clock_ticks() < deadline) {
        is_worth_waiting = may_be_starting(connection->url);
        connected = pg_connect(connection);
    }
    if (!connected)
        return log_error("cannot connect to PostgreSQL: %s", connection->error);
    return true;
}

void pg_describe(const PgConnection *connection, char *name, size_t size) {
    const PGconn *handle = connection->handle;
    snprintf(name, size, "postgresql://%s:%s/%s", PQhost(handle), PQport(handle), PQdb(handle));
}

// Statements are unnamed, because named ones fail in PgBouncer's transaction mode.
bool pg_send(PgConnection *connection, const Statement *statement) {
    if (statement->out_of_memory)
        return pg_fail(connection, "out of memory");
    const char *values[PARAMETER_LIMIT] = {NULL};
    int count = 0;
    while (count < PARAMETER_LIMIT && statement->parameters[count].text) {
        values[count] = statement->parameters[count].text;
        count++;
    }
    if (!PQsendQueryParams(connection->handle, statement->sql, count, NULL, values, NULL, NULL, 0))
        return fail_as_libpq_says(connection);
    return true;
}

// Sends what is unsent, and reads what arrives, until PQgetResult will not block.
static bool await_result(PgConnection *connection, int64_t deadline) {
    PGconn *handle = connection->handle;
    for (;;) {
        int unsent = PQflush(handle);
        if (!PQisBusy(handle))
            return true;
        if (unsent < 0)
            return fail_as_libpq_says(connection);
        int64_t time_left = deadline - clock_ticks();
        if (time_left <= 0)
            return pg_fail(connection, "the database did not answer in time");
        struct pollfd socket = {.fd = PQsocket(handle), .events = POLLIN};
        if (unsent > 0)
            socket.events |= POLLOUT;
        int ready = poll(&socket, 1, (int)(time_left / MILLISECOND) + 1);
        if (ready < 0 && errno != EINTR)
            return pg_fail(connection, strerror(errno));
        if (!PQconsumeInput(handle))
            return fail_as_libpq_says(connection);
    }
}

static bool fail_as_result_says(PgConnection *connection, PGresult *result) {
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    pg_fail(connection, PQresultErrorMessage(result));
    if (state)
        snprintf(connection->state, sizeof connection->state, "%s", state);
    PQclear(result);
    return false;
}

// libpq ends the results of whatever was sent with a NULL, except that a pipeline's end has none.
bool pg_receive(PgConnection *connection, int64_t deadline, PGresult **kept) {
    while (await_result(connection, deadline)) {
        PGresult *result = PQgetResult(connection->handle);
        if (!result && PQstatus(connection->handle) != CONNECTION_OK)
            return fail_as_libpq_says(connection);
        if (!result)
            return true;
        ExecStatusType status = PQresultStatus(result);
        if (status == PGRES_PIPELINE_SYNC) {
            PQclear(result);
            return true;
        }
        if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK)
            return fail_as_result_says(connection, result);
        if (kept) {
            PQclear(*kept);
            *kept = result;
        } else {
            PQclear(result);
        }
    }
    return false;
}
