// The listening socket. Binding it here, not in libmicrohttpd, gives the cause of a failure.
#include "sockets.h"

#include "bridge/log.h"
#include "bridge/server.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int resolve(const char *host, int port, struct addrinfo **addresses) {
    char name[NI_MAXHOST];
    char service[NI_MAXSERV];
    bool bracketed = host[0] == '['; // an IPv6 address, as a URL writes it
    snprintf(name, sizeof name, "%.*s", (int)strcspn(host + bracketed, "]"), host + bracketed);
    snprintf(service, sizeof service, "%d", port);
    return getaddrinfo(name, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, addresses);
}

int socket_open(const char *host, int port, const char *purpose,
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
    if (address->ai_family == AF_INET6) // so that :: takes IPv4 as well, whatever the system says
        setsockopt(socket, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    return bind(socket, address->ai_addr, address->ai_addrlen) == 0 &&
           listen(socket, SOMAXCONN) == 0 && fcntl(socket, F_SETFL, O_NONBLOCK) == 0;
}

int server_listen(const char *host, int port) {
    return socket_open(host, port, "listen on", listen_on);
}

void socket_announce(int listener, const char *store, size_t games) {
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    char host[NI_MAXHOST] = "";
    char port[NI_MAXSERV] = "";
    if (getsockname(listener, (struct sockaddr *)&address, &size) == 0)
        getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    bool ipv6 = strchr(host, ':');
    log_line("serving http://%s%s%s:%s from %s with %zu game%s (version " BRIDGE_GAME_VERSION ")",
             ipv6 ? "[" : "", host, ipv6 ? "]" : "", port, store, games, games == 1 ? "" : "s");
}
