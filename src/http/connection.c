#include "connection.h"
#include "../../api/guards/client.h"
#include "worker.h"

#include "bridge/clock.h"

#include <string.h>

// Holds a request's headers and its reply's. Browsers send other programs' localhost cookies too,
// and a cookie takes twice its size.
enum { POOL_SIZE = 32 * 1024 };

static Connection *connection_of(struct MHD_Connection *handle) {
    return MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

// Decoding the path would make a slash of %2F, and cut it short at %00.
static size_t keep_escapes(void *context, struct MHD_Connection *handle, char *text) {
    return strlen(text);
}

static void *on_request_line(void *context, const char *target, struct MHD_Connection *handle) {
    Connection *connection = connection_of(handle);
    connection->stage = STAGE_HEADERS;
    connection->exchange = (Exchange){.started_at = clock_ticks()};
    return connection;
}

// The only place where request state may be freed: a client can vanish at any stage.
static void on_completed(void *context, struct MHD_Connection *handle, void **state,
                         enum MHD_RequestTerminationCode code) {
    Connection *connection = *state;
    if (connection && connection->stage != STAGE_IDLE) {
        request_release(&connection->exchange.request);
        responses_give_back(&connection->worker->responses, connection->response);
        connection->response = NULL;
        connection->stage = STAGE_IDLE;
    }
}

static enum MHD_Result add_field(void *request, enum MHD_ValueKind kind, const char *name,
                                 const char *value) {
    if (kind == MHD_HEADER_KIND)
        request_add_header(request, name, value);
    else
        request_add_query_name(request, name);
    return MHD_YES;
}

static void read_head(Connection *connection, const char *method, const char *path) {
    Request *request = &connection->exchange.request;
    request->method = method;
    request->path = path;
    request->peer = client_from_socket((const struct sockaddr *)&connection->address);
    MHD_get_connection_values(connection->handle, MHD_HEADER_KIND | MHD_GET_ARGUMENT_KIND,
                              add_field, request);
}

static enum MHD_Result answer(Connection *connection) {
    Worker *worker = connection->worker;
    Reply reply;
    api_answer(worker->api, &connection->exchange, &reply);
    if (connection->overflow || worker->stopped_at)
        reply_add_header(&reply, "Connection", "close");
    connection->stage = STAGE_ANSWERING;
    worker_restart_clock(connection);
    Response *response = connection->response = responses_take(&worker->responses, &reply);
    reply_release(&reply);
    return response
               ? MHD_queue_response(connection->handle, (unsigned)reply.status, response->handle)
               : MHD_NO;
}

static void on_store_done(StoreOp *op) {
    worker_post((Connection *)((char *)op - offsetof(Connection, exchange.op)));
}

static enum MHD_Result dispatch(Connection *connection) {
    Api *api = connection->worker->api;
    Exchange *exchange = &connection->exchange;
    exchange->op.done = on_store_done;
    if (!api_prepare(api, exchange) || store_submit(api->store, &exchange->op) == STORE_FINISHED)
        return answer(connection);
    // The store may be done already, but only this thread reads the inbox, and not before this.
    connection->stage = STAGE_WAITING;
    MHD_suspend_connection(connection->handle);
    return MHD_YES;
}

// Called for the headers, for each piece of the body, once more, and again after a resume. A reply
// can be queued only in the first call, which then closes the connection, or after the body.
static enum MHD_Result on_request(void *context, struct MHD_Connection *handle, const char *path,
                                  const char *method, const char *version, const char *data,
                                  size_t *size, void **state) {
    Connection *connection = *state;
    Request *request = &connection->exchange.request;
    if (connection->stage == STAGE_HEADERS) {
        connection->stage = STAGE_BODY;
        read_head(connection, method, path);
        return request->too_large ? dispatch(connection) : MHD_YES;
    }
    if (*size > 0) {
        request_add_body(request, data, *size);
        *size = 0;
        return MHD_YES;
    }
    return connection->stage == STAGE_BODY ? dispatch(connection) : answer(connection);
}

struct MHD_Daemon *connection_start_daemon(MHD_NotifyConnectionCallback notify, void *context) {
    // clang-format off
    return MHD_start_daemon(
        MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME,
        0, NULL, NULL, on_request, NULL,
        MHD_OPTION_NOTIFY_CONNECTION, notify, context,
        MHD_OPTION_URI_LOG_CALLBACK, on_request_line, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL,
        MHD_OPTION_UNESCAPE_CALLBACK, keep_escapes, NULL,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)POOL_SIZE,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX, // server.c keeps one for all threads
        MHD_OPTION_END);
    // clang-format on
}
