// The sockets that are opened by name: the listener, and the probe's. Binding here, not in
// libmicrohttpd, gives the cause of a failure.
#include "bridge/http.h"
#include "bridge/log.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Each connection inherits these, and Linux doubles them. They bound what a client that sends and
// never reads can pin in the kernel, which would otherwise grow to megabytes.
enum { SEND_BUFFER = 48 * 1024, RECEIVE_BUFFER = 32 * 1024 };

static int resolve(const char *host, int port, struct addrinfo **addresses) {
    char name[NI_MAXHOST];
    char service[NI_MAXSERV];
    bool bracketed = host[0] == '['; // an IPv6 address, as a URL writes it
    snprintf(name, sizeof name, "%.*s", (int)strcspn(host + bracketed, "]"), host + bracketed);
    snprintf(service, sizeof service, "%d", port);
    return getaddrinfo(name, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, addresses);
}

// Makes a socket for each address of `host` in turn, until `use` succeeds on one.
static int open_socket(const char *host, int port, const char *purpose,
                       bool (*use)(int socket, const struct addrinfo *address)) {
    struct addrinfo *addresses = NULL;
    int error = resolve(host, port, &addresses);
    const char *cause = gai_strerror(error);
    int opened = -1;
    for (const struct addrinfo *at = error ? NULL : addresses; at && opened < 0; at = at->ai_next) {
        opened = socket(at->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (opened >= 0 && use(opened, at))
            break;
        cause = strerror(errno);
        if (opened >= 0)
            close(opened);
        opened = -1;
    }
    if (!error)
        freeaddrinfo(addresses);
    if (opened < 0)
        log_error("cannot %s %s port %d: %s", purpose, host, port, cause);
    return opened;
}

static bool listen_on(int socket, const struct addrinfo *address) {
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &(int){SEND_BUFFER}, sizeof(int));
    setsockopt(socket, SOL_SOCKET, SO_RCVBUF, &(int){RECEIVE_BUFFER}, sizeof(int));
    if (address->ai_family == AF_INET6) // so that :: takes IPv4 as well, whatever the system says
        setsockopt(socket, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    return bind(socket, address->ai_addr, address->ai_addrlen) == 0 &&
           listen(socket, SOMAXCONN) == 0 && fcntl(socket, F_SETFL, O_NONBLOCK) == 0;
}

int http_listen(const char *host, int port) {
    return open_socket(host, port, "listen on", listen_on);
}

char *http_address(int socket, char text[static ADDRESS_TEXT_SIZE]) {
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    char host[64] = "";
    char port[8] = "";
    if (getsockname(socket, (struct sockaddr *)&address, &size) == 0)
        getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(text, ADDRESS_TEXT_SIZE, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
    return text;
}

static bool connect_to(int socket, const struct addrinfo *address) {
    struct timeval timeout = {.tv_sec = 2};
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    if (connect(socket, address->ai_addr, address->ai_addrlen) == 0)
        return true;
    errno = errno == EINPROGRESS ? ETIMEDOUT : errno;
    return false;
}

// One fixed request and one status line do not justify linking an HTTP client into every server.
bool http_probe(const char *host, int port, const char *path) {
    char status[sizeof "HTTP/1.1 200"] = "";
    int socket = open_socket(host, port, "connect to", connect_to);
    if (socket < 0)
        return false;
    if (dprintf(socket, "GET %s HTTP/1.0\r\n\r\n", path) > 0)
        recv(socket, status, sizeof status - 1, MSG_WAITALL);
    close(socket);
    return (strncmp(status, "HTTP/1.", 7) == 0 && strcmp(status + 8, " 200") == 0) ||
           log_error("%s port %d did not answer %s with a 200", host, port, path);
}
