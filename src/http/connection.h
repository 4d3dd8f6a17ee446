// One connection and the request on it: the glue between libmicrohttpd's callbacks and the API.
#pragma once

#include "../../api/api.h"
#include "responses.h"

#include <sys/queue.h>

typedef struct Worker Worker;
typedef struct Connection Connection;

typedef enum {
    STAGE_IDLE,      // no request line has arrived
    STAGE_HEADERS,   // one has
    STAGE_BODY,      // the handler has seen the headers
    STAGE_WAITING,   // suspended, until the store is done
    STAGE_ANSWERING, // the store is done, or the reply is on its way
} Stage;

struct Connection {
    Worker *worker;
    int socket;
    struct sockaddr_storage address;
    socklen_t address_size;
    bool overflow; // accepted at the connection limit: it gets one request, and little time
    struct MHD_Connection *handle; // NULL until libmicrohttpd has the socket
    Stage stage;
    int64_t deadline; // in clock_ticks
    Exchange exchange;
    Response *response; // while it is being sent
    LIST_ENTRY(Connection) siblings;
    Connection *next_in_inbox;
};

// A daemon with no socket and no thread of its own, whose requests go to the worker's API.
struct MHD_Daemon *connection_start_daemon(MHD_NotifyConnectionCallback notify, void *context);
