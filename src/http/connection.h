// One client's connection, from its adoption by a worker to its end. Only that worker's thread
// touches it.
//
//   from                       event                                          to
//   IDLE                       a request line arrives                         HEADERS
//   HEADERS                    the headers end                                BODY
//   BODY, WOKEN                the handler is entered, and answers            ANSWERING
//   BODY, WOKEN                the handler is entered, and waits              WAITING
//   WAITING                    the wait is, or has become, a long one         SUSPENDED
//   WAITING, SUSPENDED         http_wake                                      WOKEN
//   ANSWERING                  the reply has been sent                        IDLE
//   HEADERS, BODY, ANSWERING   the client goes                                IDLE
//   WAITING                    the client goes                                ABANDONED
//   WOKEN                      the client goes                                see below
//   ABANDONED                  http_wake                                      see below
//
// A handler that has begun is always brought to its end. So in the last two cases it is entered
// without a client, and the stage becomes IDLE if it answers, or ABANDONED if it waits again. A
// SUSPENDED connection stays so when its client goes, and only `has_hung_up` tells of that.
//
// A connection is freed once it is IDLE and libmicrohttpd has closed it.
#pragma once

#include "http.h"
#include "inbox.h"

#include <microhttpd.h>
#include <sys/queue.h>

typedef enum {
    STAGE_IDLE,
    STAGE_HEADERS,
    STAGE_BODY,
    STAGE_WAITING,
    STAGE_SUSPENDED,
    STAGE_ABANDONED,
    STAGE_WOKEN,
    STAGE_ANSWERING,
} Stage;

typedef struct Worker Worker;
typedef struct Connection Connection;
typedef TAILQ_HEAD(TimerQueue, Connection) TimerQueue;

struct Connection {
    Task task;
    Worker *worker;
    int socket;
    struct sockaddr_storage address;
    socklen_t address_size;
    struct MHD_Connection *handle; // It is NULL unless libmicrohttpd has the socket.

    Stage stage;
    atomic_bool has_hung_up; // Other threads may read this.
    int64_t suspend_at;      // when WAITING is to become SUSPENDED

    TimerQueue *timer_queue; // It is NULL while the connection has no timer running.
    TAILQ_ENTRY(Connection) in_timer_queue;
    int64_t timer_started_at;

    Request request;
    max_align_t handler_state[];
};

// Starts a daemon with no socket and no thread of its own, for the worker's connections.
struct MHD_Daemon *connection_start_daemon(Worker *worker);
// Gives a connection that has just been accepted to its worker's daemon.
void connection_adopt(Connection *connection);
// Does what http_wake asked for.
void connection_wake(Connection *connection);
// Takes in that the client has closed, or has shut down its sending side.
void connection_note_hangup(Connection *connection);
// Reads from a lingering connection, and frees it if that was its end.
void connection_drain(Connection *connection);
