// One HTTP thread. Other threads touch only its inbox, `load` and `stopped_at`.
#pragma once

#include "closing.h"

struct Worker {
    Api *api;
    pthread_t thread;
    struct MHD_Daemon *daemon;
    LIST_HEAD(, Connection) connections;
    Responses responses;
    Connection *arriving; // the one that libmicrohttpd is being given
    Closing closing;
    int wakeup;                 // an eventfd
    pthread_mutex_t lock;       // guards the inbox
    Connection *inbox;          // new connections, and those whose store operation is done
    atomic_int load;            // its connections, with the new ones in the inbox
    _Atomic int64_t stopped_at; // in clock_ticks, or 0
};

bool worker_start(Worker *worker, Api *api);
// Hands over a malloc'd connection whose socket, address and `overflow` are set.
void worker_adopt(Worker *worker, Connection *connection);
// Asks the thread to finish what is in flight and end. Nothing may be adopted after this.
void worker_stop(Worker *worker);
void worker_join(Worker *worker);

// For connection.c. The first may be called from any thread.
void worker_post(Connection *connection);
void worker_restart_clock(Connection *connection);
