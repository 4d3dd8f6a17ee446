// The probe behind `bridge-game health`. It sends one fixed request and looks at one status line,
// which does not justify linking an HTTP client into every server and image.
#include "sockets.h"

#include "bridge/log.h"
#include "bridge/server.h"

#include <errno.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static bool connect_to(int socket, const struct addrinfo *address) {
    struct timeval patience = {.tv_sec = 2};
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (connect(socket, address->ai_addr, address->ai_addrlen) == 0)
        return true;
    errno = errno == EINPROGRESS ? ETIMEDOUT : errno;
    return false;
}

bool server_is_healthy(const char *host, int port) {
    static const char request[] = "GET /healthz HTTP/1.0\r\n\r\n";
    char status[sizeof "HTTP/1.1 200"] = "";
    int socket = socket_open(host, port, "connect to", connect_to);
    if (socket < 0)
        return false;
    if (send(socket, request, strlen(request), MSG_NOSIGNAL) > 0)
        recv(socket, status, sizeof status - 1, MSG_WAITALL);
    close(socket);
    return (strncmp(status, "HTTP/1.", 7) == 0 && strcmp(status + 8, " 200") == 0) ||
           log_error("%s port %d did not answer /healthz with a 200", host, port);
}
