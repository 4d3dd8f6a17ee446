// Two things that libmicrohttpd does not do for a connection that is ending.
#pragma once

#include <stdbool.h>

// Each member is an epoll set.
typedef struct {
    int hangups;
    int lingering; // The set is readable when one of its sockets is.
} Closing;

// False if out of descriptors. Either way, it needs closing_release.
bool closing_init(Closing *closing);
void closing_release(const Closing *closing);

// Watches for the client to hang up, until the socket is closed.
void closing_watch(const Closing *closing, int socket, void *owner);
// The owner of one such socket whose client has hung up, or NULL. Each is returned once.
void *closing_next_hangup(const Closing *closing);

// Closing a socket on which a refused body is still arriving resets it, and the client loses its
// 413. This returns another descriptor, which keeps the socket open, or -1.
int closing_linger(const Closing *closing, int socket, void *owner);
// The owner of one such descriptor that is readable, or NULL.
void *closing_readable(const Closing *closing);
// Discards what has arrived on it. Returns whether that was the end, and it is now closed.
bool closing_drain(int socket);
