// One thread accepts every connection, and gives it to the HTTP thread that has the fewest. Threads
// that share a listening socket take uneven shares, and cannot keep one limit.
//
// At the limit, the longest idle connection is closed for each newcomer. If none is idle, replies
// close their connections until the newcomers are in.
#include "worker.h"

#include "bridge/clock.h"
#include "bridge/log.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/resource.h>

enum {
    OWN_DESCRIPTORS = 56, // standard streams, the listener, the store, and sockets that are closing
    DESCRIPTORS_PER_THREAD = 6,
    FULL_PAUSE_MS = 10, // between looks for room
};

struct HttpServer {
    Shared shared;
    int limit;
    _Atomic int64_t warning_due;
    int worker_count;
    Worker workers[];
};

static int connection_limit(const HttpConfig *config) {
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max}) == 0)
        files.rlim_cur = files.rlim_max;
    int others = OWN_DESCRIPTORS + DESCRIPTORS_PER_THREAD * config->threads;
    if (files.rlim_cur >= (rlim_t)config->max_connections + (rlim_t)others)
        return config->max_connections;
    return files.rlim_cur > (rlim_t)others ? (int)files.rlim_cur - others : 1;
}

int http_connection_limit(const HttpServer *server) {
    return server->limit;
}

int http_open_connections(const HttpServer *server) {
    int open = 0;
    for (int i = 0; i < server->worker_count; i++)
        open += server->workers[i].roster.load;
    return open;
}

static bool make_room(HttpServer *server) {
    if (http_open_connections(server) < server->limit)
        return true;
    if (log_is_due(&server->warning_due))
        log_line("warning: at the limit of %d connections (the lower of --max-connections and what "
                 "ulimit -Hn allows)",
                 server->limit);
    Worker *oldest = server->workers;
    for (int i = 1; i < server->worker_count; i++)
        if (server->workers[i].roster.oldest_since < oldest->roster.oldest_since)
            oldest = &server->workers[i];
    return worker_evict(oldest);
}

// False if there was none to accept, or no means to.
static bool accept_one(HttpServer *server, int listener) {
    Connection *connection = malloc(sizeof *connection + server->shared.config.state_size);
    if (!connection)
        return false;
    *connection = (Connection){.address_size = sizeof connection->address};
    connection->socket = accept4(listener, (struct sockaddr *)&connection->address,
                                 &connection->address_size, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (connection->socket < 0) {
        bool gave_up = errno == ECONNABORTED;
        free(connection);
        return gave_up;
    }
    Worker *least = server->workers;
    for (int i = 1; i < server->worker_count; i++)
        if (server->workers[i].roster.load < least->roster.load)
            least = &server->workers[i];
    worker_adopt(least, connection);
    return true;
}

void http_accept_until(HttpServer *server, int listener, int stop) {
    struct pollfd sources[] = {{stop, POLLIN, 0}, {listener, POLLIN, 0}};
    while (!sources[0].revents) {
        if (poll(sources, 2, -1) <= 0 || sources[0].revents)
            continue;
        server->shared.crowded = !make_room(server) || !accept_one(server, listener);
        if (server->shared.crowded)
            poll(sources, 1, FULL_PAUSE_MS);
        server->shared.crowded = false;
    }
    // A client that has connected is in flight, so a stop empties the listen queue.
    for (int left = SOMAXCONN; left > 0 && accept_one(server, listener);)
        left--;
    server->shared.stopped_at = clock_ticks();
}

HttpServer *http_start(const HttpConfig *config) {
    HttpServer *server = log_allocate(sizeof *server + (size_t)config->threads * sizeof(Worker));
    if (!server)
        return NULL;
    server->shared.config = *config;
    server->limit = connection_limit(config);
    while (server->worker_count < config->threads &&
           worker_start(&server->workers[server->worker_count], &server->shared))
        server->worker_count++;
    if (server->worker_count == config->threads)
        return server;
    log_error("cannot start %d HTTP threads: out of memory or descriptors", config->threads);
    server->shared.stopped_at = clock_ticks();
    http_finish(server);
    return NULL;
}

void http_finish(HttpServer *server) {
    for (int i = 0; i < server->worker_count; i++)
        worker_join(&server->workers[i]);
    free(server);
}
