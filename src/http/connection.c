#include "connection.h"

#include "bridge/clock.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// Holds a request's headers and its reply's. Browsers send other programs' localhost cookies too,
// and a cookie takes twice its size.
enum { POOL_SIZE = 32 * 1024 };

// To resume one connection, libmicrohttpd walks all that are suspended, so 8,000 watchers would
// cost the players a fifth of their speed. A brief wait is therefore left unsuspended, and
// libmicrohttpd just asks again in each run.
#define BRIEF_WAIT (50 * MILLISECOND)

static void set_stage(Connection *connection, Stage stage) {
    Roster *roster = connection->roster;
    roster->waiting += (stage == STAGE_WAITING) - (connection->stage == STAGE_WAITING);
    roster->progressed = true;
    connection->stage = stage;
}

// Decoding the path would make a slash of %2F, and cut it short at %00.
static size_t keep_escapes(void *context, struct MHD_Connection *handle, char *text) {
    return strlen(text);
}

static void *on_request_line(void *context, const char *target, struct MHD_Connection *handle) {
    Connection *connection =
        MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    set_stage(connection, STAGE_HEADERS);
    connection->request = (Request){.started_at = clock_ticks()};
    memset(connection->state, 0, connection->roster->shared->config.state_size);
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

static HttpProgress enter_handler(Connection *connection, Reply *reply) {
    const HttpConfig *config = &connection->roster->shared->config;
    reply_init(reply);
    return config->handle(config->context, &connection->request, connection->state, reply);
}

static enum MHD_Result send_reply(Connection *connection, const Reply *reply) {
    struct MHD_Response *response = MHD_create_response_from_buffer(
        reply->body_size, (void *)reply->body,
        reply->allocated ? MHD_RESPMEM_MUST_FREE : MHD_RESPMEM_PERSISTENT);
    if (!response) {
        free(reply->allocated);
        return MHD_NO;
    }
    bool whole = true;
    for (const Header *header = reply->headers; header < reply->headers + reply->header_count;
         header++)
        whole &= MHD_add_response_header(response, header->name, header->value);
    whole = whole && MHD_queue_response(connection->handle, (unsigned)reply->status, response);
    MHD_destroy_response(response);
    return whole ? MHD_YES : MHD_NO;
}

static enum MHD_Result serve(Connection *connection) {
    const Shared *shared = connection->roster->shared;
    Reply reply;
    HttpProgress progress = enter_handler(connection, &reply);
    if (progress != HTTP_ANSWERED) {
        // It may have been woken already, but only this thread reads the inbox.
        set_stage(connection, STAGE_WAITING);
        connection->suspend_at =
            progress == HTTP_WAITS_BRIEFLY ? connection->request.started_at + BRIEF_WAIT : 0;
        roster_stop_clock(connection);
        return MHD_YES;
    }
    if (shared->crowded || shared->stopped_at)
        reply_add_header(&reply, "Connection", "close");
    set_stage(connection, STAGE_ANSWERING);
    roster_restart_clock(connection);
    return send_reply(connection, &reply);
}

// Called for the headers, for each piece of the body, and then in each run until there is a reply.
// A reply can be queued only in the first call, which then closes the connection, or after the
// body.
static enum MHD_Result on_request(void *context, struct MHD_Connection *handle, const char *path,
                                  const char *method, const char *version, const char *data,
                                  size_t *size, void **state) {
    Connection *connection = *state;
    Request *request = &connection->request;
    if (connection->stage == STAGE_HEADERS) {
        set_stage(connection, STAGE_BODY);
        request->method = method;
        request->path = path;
        request->peer = peer_of(&connection->address);
        MHD_get_connection_values(handle, MHD_HEADER_KIND | MHD_GET_ARGUMENT_KIND, add_field,
                                  request);
        return request->too_large ? serve(connection) : MHD_YES;
    }
    if (*size > 0) {
        request_add_body(request, data, *size);
        *size = 0;
    } else if (connection->stage != STAGE_WAITING) {
        return serve(connection);
    } else if (connection->roster->run_at >= connection->suspend_at) {
        // Never in the call that began the wait: libmicrohttpd would then read the socket after the
        // resume, and drop a client that has shut down its sending side.
        set_stage(connection, STAGE_SUSPENDED);
        MHD_suspend_connection(handle);
    }
    return MHD_YES;
}

// The only place where a request is freed, since a client can vanish at any stage. A handler that
// has begun is still brought to its end.
static void end_request(Connection *connection) {
    Reply reply = {0};
    connection->request.method = connection->request.path = "";
    if (connection->stage == STAGE_WAITING ||
        (connection->stage == STAGE_WOKEN && enter_handler(connection, &reply) != HTTP_ANSWERED)) {
        set_stage(connection, STAGE_ABANDONED);
        return;
    }
    free(reply.allocated);
    request_release(&connection->request);
    set_stage(connection, STAGE_IDLE);
    if (!connection->handle)
        roster_forget(connection);
}

static void on_completed(void *context, struct MHD_Connection *handle, void **state,
                         enum MHD_RequestTerminationCode code) {
    Connection *connection = *state;
    if (connection && connection->stage != STAGE_IDLE && connection->stage != STAGE_ABANDONED)
        end_request(connection);
}

void http_wake(Request *request) {
    Connection *connection = (Connection *)((char *)request - offsetof(Connection, request));
    inbox_post(&connection->roster->inbox, &connection->task, TASK_WAKE);
}

void connection_wake(Connection *connection) {
    Stage stage = connection->stage;
    set_stage(connection, STAGE_WOKEN);
    if (stage == STAGE_SUSPENDED)
        MHD_resume_connection(connection->handle);
    else if (stage == STAGE_ABANDONED)
        end_request(connection);
}

struct MHD_Daemon *connection_start_daemon(Roster *roster) {
    // clang-format off
    return MHD_start_daemon(
        MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME,
        0, NULL, NULL, on_request, NULL,
        MHD_OPTION_NOTIFY_CONNECTION, roster_notice, roster,
        MHD_OPTION_URI_LOG_CALLBACK, on_request_line, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL,
        MHD_OPTION_UNESCAPE_CALLBACK, keep_escapes, NULL,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)POOL_SIZE,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX, // server.c keeps one for all threads
        MHD_OPTION_END);
    // clang-format on
}
