// Two things that libmicrohttpd does not do for a connection that is ending.
#pragma once

#include "connection.h"

// Two epoll sets.
typedef struct {
    int hangups;
    int lingering; // readable when closing_drain has work
} Closing;

// False if out of descriptors. Either way, it needs closing_release.
bool closing_init(Closing *closing);
void closing_release(const Closing *closing);

// libmicrohttpd waits for edges, so it misses a close that arrives together with the last data,
// and would keep the connection until its deadline. The second call, made after MHD_run, shows it
// the close on any socket given to the first.
void closing_watch(const Closing *closing, int socket);
void closing_notice_hangups(const Closing *closing);

// Closing a socket on which a refused body is still arriving resets it, and the client loses its
// 413. This gives the connection another descriptor, which keeps its socket open.
bool closing_linger(const Closing *closing, Connection *connection);
// Discards what has arrived on one such socket. Returns its connection if that has now been closed.
Connection *closing_drain(const Closing *closing);
