#include "connection.h"
#include "header_room.h"
#include "response.h"
#include "worker.h"

#include "common/clock.h"
#include "common/log.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// To resume one connection, libmicrohttpd walks all that are suspended, so 8,000 watchers would
// cost the players a fifth of their speed. A brief wait is therefore left unsuspended, and
// libmicrohttpd just asks again in each run. It does so in 0.9.75 and 1.0, but its header does not
// promise that. The tests on the deferring store would show a version that does not.
#define BRIEF_WAIT (50 * MILLISECOND)

static void set_stage(Connection *connection, Stage stage) {
    Worker *worker = connection->worker;
    if (connection->stage == STAGE_WAITING)
        worker->waiting_count--;
    if (stage == STAGE_WAITING)
        worker->waiting_count++;
    worker->has_progressed = true;
    connection->stage = stage;
}

static void free_connection(Connection *connection) {
    timeouts_stop(connection);
    connection->worker->connection_count--;
    free(connection);
}

static void warn_of_drop(Worker *worker) {
    if (log_is_due(&worker->shared->memory_warning_due))
        log_line("warning: dropped a connection for want of memory");
}

// Decoding the path would make a slash of %2F, and cut it short at %00.
static size_t keep_escapes(void *context, struct MHD_Connection *handle, char *text) {
    return strlen(text);
}

// What this returns is the `state` of the request's other callbacks.
static void *on_request_line(void *context, const char *target, struct MHD_Connection *handle) {
    Connection *connection =
        MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    set_stage(connection, STAGE_HEADERS);
    connection->request = (Request){
        .started_at = clock_ticks(),
        .has_hung_up = &connection->has_hung_up,
    };
    memset(connection->handler_state, 0, connection->worker->shared->config.state_size);
    return connection;
}

static enum MHD_Result add_field(void *request, enum MHD_ValueKind kind, const char *name,
                                 const char *value) {
    if (kind == MHD_HEADER_KIND)
        request_add_header(request, name, value);
    else
        request_add_query(request, name, value);
    return MHD_YES;
}

static struct in6_addr peer_of(const struct sockaddr_storage *address) {
    if (address->ss_family == AF_INET6)
        return ((const struct sockaddr_in6 *)address)->sin6_addr;
    in_addr_t ipv4 = ((const struct sockaddr_in *)address)->sin_addr.s_addr;
    return (struct in6_addr){.s6_addr32 = {0, 0, htonl(0xFFFF), ipv4}};
}

static void read_headers(Connection *connection, const char *method, const char *path) {
    Request *request = &connection->request;
    request->method = method;
    request->path = path;
    request->peer = peer_of(&connection->address);
    MHD_get_connection_values(connection->handle, MHD_HEADER_KIND | MHD_GET_ARGUMENT_KIND,
                              add_field, request);
    set_stage(connection, STAGE_BODY);
}

static HttpProgress enter_handler(Connection *connection, Reply *reply) {
    const HttpConfig *config = &connection->worker->shared->config;
    reply_init(reply);
    return config->handle(config->context, &connection->request, connection->handler_state, reply);
}

// The connection may have been woken already, but only this thread reads the inbox.
static void begin_wait(Connection *connection, HttpProgress progress) {
    set_stage(connection, STAGE_WAITING);
    timeouts_stop(connection);
    connection->suspend_at = connection->request.started_at;
    if (progress == HTTP_WAITS_BRIEFLY)
        connection->suspend_at += BRIEF_WAIT;
}

static enum MHD_Result serve(Connection *connection) {
    Reply reply;
    HttpProgress progress = enter_handler(connection, &reply);
    if (progress != HTTP_ANSWERED) {
        begin_wait(connection, progress);
        return MHD_YES;
    }
    const Shared *shared = connection->worker->shared;
    if (shared->is_crowded || shared->stopped_at != 0)
        reply_add_header(&reply, "Connection", "close");
    set_stage(connection, STAGE_ANSWERING);
    timeouts_restart(connection);
    if (!response_queue(connection->handle, &reply)) {
        warn_of_drop(connection->worker);
        return MHD_NO;
    }
    return MHD_YES;
}

// Returning MHD_NO closes the connection.
static enum MHD_Result serve_if_reply_fits(Connection *connection) {
    Shared *shared = connection->worker->shared;
    int pool_size = shared->config.max_header_size;
    if (header_room_is_enough(connection->handle, (size_t)pool_size))
        return serve(connection);
    if (log_is_due(&shared->pool_warning_due))
        log_line("warning: refusing a request whose headers leave no room for its reply's in %d "
                 "bytes (--max-header-size)",
                 pool_size);
    header_room_refuse(connection->socket);
    return MHD_NO;
}

// This is never done in the call that began the wait. libmicrohttpd would then read the socket
// after the resume, and drop a client that has shut down its sending side.
static void suspend_if_due(Connection *connection) {
    if (connection->worker->run_started_at < connection->suspend_at)
        return;
    set_stage(connection, STAGE_SUSPENDED);
    MHD_suspend_connection(connection->handle);
}

// This is called for the headers, for each piece of the body, and then in each run until there is a
// reply. A reply can be queued after the body, or in the first call, which closes the connection.
static enum MHD_Result on_request(void *context, struct MHD_Connection *handle, const char *path,
                                  const char *method, const char *version, const char *data,
                                  size_t *size, void **state) {
    Connection *connection = *state;
    if (*size > 0) {
        request_add_body(&connection->request, data, *size);
        *size = 0;
        return MHD_YES;
    }
    switch (connection->stage) {
    case STAGE_HEADERS:
        read_headers(connection, method, path);
        return connection->request.too_large ? serve_if_reply_fits(connection) : MHD_YES;
    case STAGE_BODY:
        return serve_if_reply_fits(connection);
    case STAGE_WAITING:
        suspend_if_due(connection);
        return MHD_YES;
    case STAGE_WOKEN:
        return serve(connection);
    case STAGE_IDLE:
    case STAGE_SUSPENDED:
    case STAGE_ABANDONED:
    case STAGE_ANSWERING:
        break; // libmicrohttpd makes no call in these stages.
    }
    return MHD_NO;
}

// Returns whether the handler has come to its end.
static bool finish_without_client(Connection *connection) {
    if (connection->stage == STAGE_WAITING)
        return false;
    if (connection->stage != STAGE_WOKEN)
        return true;
    Reply unsent;
    HttpProgress progress = enter_handler(connection, &unsent);
    free(unsent.allocated);
    return progress == HTTP_ANSWERED;
}

// This is the only place where a request is freed, since a client can vanish at any stage.
static void end_request(Connection *connection) {
    // These two were in libmicrohttpd's memory.
    connection->request.method = "";
    connection->request.path = "";
    if (!finish_without_client(connection)) {
        // After a reset, libmicrohttpd may close the socket before our own poll has seen that.
        connection->has_hung_up = true;
        set_stage(connection, STAGE_ABANDONED);
        return;
    }
    request_release(&connection->request);
    set_stage(connection, STAGE_IDLE);
    if (!connection->handle)
        free_connection(connection);
}

static void on_request_end(void *context, struct MHD_Connection *handle, void **state,
                           enum MHD_RequestTerminationCode code) {
    Connection *connection = *state;
    if (!connection || connection->stage == STAGE_IDLE || connection->stage == STAGE_ABANDONED)
        return;
    end_request(connection);
}

void http_wake(Request *request) {
    Connection *connection = (Connection *)((char *)request - offsetof(Connection, request));
    inbox_post(&connection->worker->inbox, &connection->task, TASK_WAKE);
}

void connection_wake(Connection *connection) {
    Stage previous = connection->stage;
    set_stage(connection, STAGE_WOKEN);
    if (previous == STAGE_SUSPENDED)
        MHD_resume_connection(connection->handle);
    else if (previous == STAGE_ABANDONED)
        end_request(connection);
}

static Connection *take_arriving(Worker *worker, struct MHD_Connection *handle) {
    Connection *connection = worker->arriving;
    worker->arriving = NULL;
    connection->handle = handle;
    timeouts_restart(connection);
    return connection;
}

// Returns whether the socket stays open, so that the rest of a refused body can be read.
static bool start_lingering(Connection *connection) {
    Closing *closing = &connection->worker->closing;
    connection->socket = closing_linger(closing, connection->socket, connection);
    if (connection->socket < 0)
        return false;
    timeouts_start_lingering(connection);
    return true;
}

static void note_closed(Connection *connection) {
    connection->handle = NULL;
    if (connection->stage == STAGE_ABANDONED)
        return;
    if (connection->request.too_large && start_lingering(connection))
        return;
    free_connection(connection);
}

static void on_open_or_close(void *worker, struct MHD_Connection *handle, void **state,
                             enum MHD_ConnectionNotificationCode code) {
    if (code == MHD_CONNECTION_NOTIFY_STARTED)
        *state = take_arriving(worker, handle);
    else
        note_closed(*state);
}

// libmicrohttpd waits for edges, so it misses a close that arrives together with the last data, and
// would keep the connection until its deadline. Shutting down our reading side makes a new edge,
// and loses no reply.
void connection_note_hangup(Connection *connection) {
    connection->has_hung_up = true;
    shutdown(connection->socket, SHUT_RD);
}

void connection_drain(Connection *connection) {
    bool has_ended = closing_drain(connection->socket);
    if (has_ended)
        free_connection(connection);
}

void connection_adopt(Connection *connection) {
    Worker *worker = connection->worker;
    closing_watch(&worker->closing, connection->socket, connection);
    worker->arriving = connection;
    enum MHD_Result added =
        MHD_add_connection(worker->daemon, connection->socket,
                           (struct sockaddr *)&connection->address, connection->address_size);
    // Version 0.9.75 starts a connection at once, and 1.0 starts it in its next run.
    if (added == MHD_YES && worker->arriving)
        MHD_run(worker->daemon);
    // If it has not started by now, libmicrohttpd has refused it, and has closed its socket.
    if (worker->arriving) {
        worker->arriving = NULL;
        warn_of_drop(worker);
        free_connection(connection);
    }
}

struct MHD_Daemon *connection_start_daemon(Worker *worker) {
    // A connection's pool holds its request's headers, and its reply's.
    size_t pool_size = (size_t)worker->shared->config.max_header_size;
    // The daemon has no limit on connections, because server.c keeps one for all the workers.
    // clang-format off
    return MHD_start_daemon(
        MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME,
        0, NULL, NULL, on_request, NULL,
        MHD_OPTION_NOTIFY_CONNECTION, on_open_or_close, worker,
        MHD_OPTION_URI_LOG_CALLBACK, on_request_line, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, NULL,
        MHD_OPTION_UNESCAPE_CALLBACK, keep_escapes, NULL,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, pool_size,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX,
        MHD_OPTION_END);
    // clang-format on
}
