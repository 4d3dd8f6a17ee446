// One thread's connections, from their adoption to their end: their clocks, and who goes first when
// there is no room.
#pragma once

#include "closing.h"
#include "inbox.h"

#include "bridge/http.h"

#include <microhttpd.h>
#include <stdatomic.h>
#include <sys/queue.h>

// What all the threads of a server share.
typedef struct {
    HttpConfig config;
    atomic_bool crowded;        // a client is waiting for room, and no connection is idle
    _Atomic int64_t stopped_at; // in clock_ticks, or 0
} Shared;

typedef enum {
    STAGE_IDLE,      // no request line has arrived
    STAGE_HEADERS,   // one has
    STAGE_BODY,      // the headers have been read
    STAGE_WAITING,   // the handler waits
    STAGE_SUSPENDED, // it does, and libmicrohttpd has set the connection aside
    STAGE_ABANDONED, // it does, and the client has gone
    STAGE_WOKEN,     // the handler is to be entered again
    STAGE_ANSWERING, // the reply is on its way
} Stage;

typedef struct Roster Roster;
typedef struct Connection Connection;
typedef TAILQ_HEAD(Queue, Connection) Queue;

struct Connection {
    Task task;
    Roster *roster;
    int socket;
    struct sockaddr_storage address;
    socklen_t address_size;
    struct MHD_Connection *handle; // NULL unless libmicrohttpd has the socket
    Stage stage;
    int64_t suspend_at;           // while it is STAGE_WAITING
    Queue *queue;                 // the one that it is in, or NULL
    TAILQ_ENTRY(Connection) link; // its place there
    int64_t since;                // when it joined that
    Request request;
    max_align_t state[]; // the handler's
};

// Other threads touch only `inbox`, `load` and `oldest_since`.
struct Roster {
    Shared *shared;
    Inbox inbox;
    atomic_int load;              // its connections, with the new ones in the inbox
    _Atomic int64_t oldest_since; // of the first in `timed`, or INT64_MAX
    struct MHD_Daemon *daemon;
    Queue timed;     // those whose client has the turn, longest waiting first
    Queue lingering; // those that libmicrohttpd has closed, but that are still being read
    Closing closing;
    Connection *arriving; // the one that libmicrohttpd is being given
    int64_t run_at;       // when the daemon's latest run began
    int waiting;          // those at STAGE_WAITING
    bool progressed;      // some request has moved on
};

void roster_adopt(Roster *roster, Connection *connection);
// libmicrohttpd's notice that a connection has started or closed. The context is the roster.
void roster_notice(void *context, struct MHD_Connection *handle, void **state,
                   enum MHD_ConnectionNotificationCode code);
// Frees a connection that libmicrohttpd has closed and that no handler waits on.
void roster_forget(Connection *connection);

void roster_restart_clock(Connection *connection);
void roster_stop_clock(Connection *connection);

// Closes the connections whose time is up.
void roster_expire(Roster *roster, int64_t now);
// Closes the longest idle connection. False if none is idle.
bool roster_evict(Roster *roster);
// Reads from one lingering connection.
void roster_drain(Roster *roster);
