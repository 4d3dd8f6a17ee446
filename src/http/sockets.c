// The sockets that are opened by name: the listener, and the probe's. Binding here, not in
// libmicrohttpd, gives the cause of a failure.
#include "http.h"

#include "common/log.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Each connection inherits these, and Linux doubles them. They bound what a client that sends and
// never reads can pin in the kernel, which would otherwise grow to megabytes.
enum { SEND_BUFFER = 48 * 1024, RECEIVE_BUFFER = 32 * 1024 };

// Makes a new socket listen or connect. It returns false, with errno set, if that fails.
typedef bool UseSocket(int socket, const struct addrinfo *address);

static int resolve(const char *host, int port, struct addrinfo **addresses) {
    // An IPv6 address may be in brackets, as a URL writes it.
    const char *start = host[0] == '[' ? host + 1 : host;
    char name[NI_MAXHOST];
    char service[NI_MAXSERV];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "]"), start);
    snprintf(service, sizeof service, "%d", port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    return getaddrinfo(name, service, &hints, addresses);
}

// Returns the socket, or -1 with errno set.
static int try_address(const struct addrinfo *address, UseSocket *use) {
    int opened = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (opened < 0)
        return -1;
    if (!use(opened, address)) {
        int error = errno;
        close(opened);
        errno = error;
        return -1;
    }
    return opened;
}

static const char *advice_after(int error, int port) {
    if (error != EACCES || port >= IPPORT_RESERVED)
        return "";
    return "; listening on a port below 1024 needs a privilege, "
           "so choose a higher --port, or put a proxy on this one";
}

// Makes a socket for each address of `host` in turn, until `use` succeeds on one.
static int open_socket(const char *host, int port, const char *purpose, UseSocket *use) {
    struct addrinfo *addresses;
    int error = resolve(host, port, &addresses);
    if (error != 0) {
        log_error("cannot %s %s port %d: %s", purpose, host, port, gai_strerror(error));
        return -1;
    }
    int opened = -1;
    for (const struct addrinfo *address = addresses; address; address = address->ai_next) {
        opened = try_address(address, use);
        if (opened >= 0)
            break;
    }
    if (opened < 0)
        log_error("cannot %s %s port %d: %s%s", purpose, host, port, strerror(errno),
                  advice_after(errno, port));
    freeaddrinfo(addresses);
    return opened;
}

static void set_option(int socket, int level, int option, int value) {
    setsockopt(socket, level, option, &value, sizeof value);
}

static bool listen_on(int socket, const struct addrinfo *address) {
    set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
    set_option(socket, SOL_SOCKET, SO_SNDBUF, SEND_BUFFER);
    set_option(socket, SOL_SOCKET, SO_RCVBUF, RECEIVE_BUFFER);
    // This lets :: take IPv4 as well, whatever the system's default is.
    if (address->ai_family == AF_INET6)
        set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    if (bind(socket, address->ai_addr, address->ai_addrlen) != 0)
        return false;
    if (listen(socket, SOMAXCONN) != 0)
        return false;
    return fcntl(socket, F_SETFL, O_NONBLOCK) == 0;
}

int http_listen(const char *host, int port) {
    return open_socket(host, port, "listen on", listen_on);
}

ListenerAddress http_address(int listener) {
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    char host[64] = "";
    char port[8] = "";
    if (getsockname(listener, (struct sockaddr *)&address, &size) == 0)
        getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    ListenerAddress found = {.is_all = strcmp(host, "0.0.0.0") == 0 || strcmp(host, "::") == 0};
    // Some browsers do not open 0.0.0.0. A listener on :: takes IPv4 too.
    if (found.is_all)
        stpcpy(host, "127.0.0.1");
    bool is_ipv6 = strchr(host, ':') != NULL;
    snprintf(found.text, sizeof found.text, is_ipv6 ? "[%s]:%s" : "%s:%s", host, port);
    return found;
}

static bool connect_to(int socket, const struct addrinfo *address) {
    struct timeval timeout = {.tv_sec = 2};
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    if (connect(socket, address->ai_addr, address->ai_addrlen) == 0)
        return true;
    // Linux reports that timeout as "Operation now in progress".
    if (errno == EINPROGRESS)
        errno = ETIMEDOUT;
    return false;
}

// One fixed request and one status line do not justify linking an HTTP client into every server.
bool http_probe(const char *host, int port, const char *path) {
    int socket = open_socket(host, port, "connect to", connect_to);
    if (socket < 0)
        return false;
    char status[sizeof "HTTP/1.1 200"] = "";
    int sent = dprintf(socket, "GET %s HTTP/1.0\r\n\r\n", path);
    if (sent > 0)
        recv(socket, status, sizeof status - 1, MSG_WAITALL);
    close(socket);
    if (fnmatch("HTTP/1.? 200", status, 0) != 0)
        return log_error("%s port %d did not answer %s with a 200", host, port, path);
    return true;
}
