#pragma once

#include <netdb.h>
#include <stdbool.h>

// Makes a socket for each address of `host` in turn, until `use` succeeds on one, and returns that
// one. Otherwise logs "cannot <purpose> ..." and returns -1.
int socket_open(const char *host, int port, const char *purpose,
                bool (*use)(int socket, const struct addrinfo *address));

// Logs the line that says the server is ready.
void socket_announce(int listener, const char *store, size_t games);
