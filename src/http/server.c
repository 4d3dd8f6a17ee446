// One thread accepts every connection, and gives it to the worker that has the fewest. Threads that
// share a listening socket take uneven shares, and cannot keep one limit.
//
// At the limit, the longest idle connection is closed for each newcomer. If none is idle, replies
// close their connections until the newcomers are in.
#include "worker.h"

#include "common/clock.h"
#include "common/log.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/resource.h>

enum {
    OWN_DESCRIPTORS = 56, // standard streams, the listener, the store, and sockets that are closing
    DESCRIPTORS_PER_WORKER = 6,
    CROWDED_PAUSE_MS = 10, // between tries to make room
};

struct HttpServer {
    Shared shared;
    int connection_limit;
    _Atomic int64_t limit_warning_due;
    int worker_count;
    Worker workers[];
};

// Returns the limit that the process then has.
static rlim_t raise_descriptor_limit(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    struct rlimit raised = {.rlim_cur = limit.rlim_max, .rlim_max = limit.rlim_max};
    if (setrlimit(RLIMIT_NOFILE, &raised) != 0)
        return limit.rlim_cur;
    return raised.rlim_cur;
}

static int connections_within(rlim_t descriptors, const HttpConfig *config) {
    rlim_t reserved = OWN_DESCRIPTORS + DESCRIPTORS_PER_WORKER * (rlim_t)config->threads;
    if (descriptors <= reserved)
        return 1;
    rlim_t spare = descriptors - reserved;
    return spare < (rlim_t)config->max_connections ? (int)spare : config->max_connections;
}

int http_connection_limit(const HttpServer *server) {
    return server->connection_limit;
}

int http_open_connections(const HttpServer *server) {
    int open = 0;
    for (int i = 0; i < server->worker_count; i++)
        open += server->workers[i].connection_count;
    return open;
}

static Worker *worker_with_oldest_timer(HttpServer *server) {
    Worker *found = &server->workers[0];
    for (int i = 1; i < server->worker_count; i++) {
        if (server->workers[i].oldest_timer_start < found->oldest_timer_start)
            found = &server->workers[i];
    }
    return found;
}

static Worker *worker_with_fewest_connections(HttpServer *server) {
    Worker *found = &server->workers[0];
    for (int i = 1; i < server->worker_count; i++) {
        if (server->workers[i].connection_count < found->connection_count)
            found = &server->workers[i];
    }
    return found;
}

static bool make_room(HttpServer *server) {
    if (http_open_connections(server) < server->connection_limit)
        return true;
    if (log_is_due(&server->limit_warning_due))
        log_line("warning: at the limit of %d connections (the lower of --max-connections and what "
                 "ulimit -Hn allows)",
                 server->connection_limit);
    return worker_evict(worker_with_oldest_timer(server));
}

// Returns whether a client has left the listen queue. It is false if there was none, or no means to
// accept one.
static bool accept_one(HttpServer *server, int listener) {
    Connection *connection = malloc(sizeof *connection + server->shared.config.state_size);
    if (!connection)
        return false;
    *connection = (Connection){.address_size = sizeof connection->address};
    connection->socket = accept4(listener, (struct sockaddr *)&connection->address,
                                 &connection->address_size, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (connection->socket < 0) {
        bool client_gave_up = errno == ECONNABORTED;
        free(connection);
        return client_gave_up;
    }
    worker_adopt(worker_with_fewest_connections(server), connection);
    return true;
}

static bool admit_one(HttpServer *server, int listener) {
    if (!make_room(server))
        return false;
    return accept_one(server, listener);
}

static void pause_before_next_try(int stop) {
    struct pollfd stop_source = {.fd = stop, .events = POLLIN};
    poll(&stop_source, 1, CROWDED_PAUSE_MS);
}

// Returns true when a client is waiting to be accepted, and false when the server is to stop.
static bool await_client(int listener, int stop) {
    struct pollfd sources[] = {{.fd = stop, .events = POLLIN}, {.fd = listener, .events = POLLIN}};
    while (poll(sources, 2, -1) <= 0)
        continue; // A signal has interrupted the wait.
    return sources[0].revents == 0;
}

void http_accept_until(HttpServer *server, int listener, int stop) {
    while (await_client(listener, stop)) {
        bool admitted = admit_one(server, listener);
        server->shared.is_crowded = !admitted;
        if (!admitted)
            pause_before_next_try(stop);
    }
    // A client that has connected is in flight, so a stop empties the listen queue.
    for (int i = 0; i < SOMAXCONN; i++) {
        if (!accept_one(server, listener))
            break;
    }
    server->shared.stopped_at = clock_ticks();
}

static bool start_workers(HttpServer *server) {
    while (server->worker_count < server->shared.config.threads) {
        if (!worker_start(&server->workers[server->worker_count], &server->shared))
            return false;
        server->worker_count++;
    }
    return true;
}

HttpServer *http_start(const HttpConfig *config) {
    HttpServer *server =
        calloc_or_log(1, sizeof *server + (size_t)config->threads * sizeof(Worker));
    if (!server)
        return NULL;
    server->shared.config = *config;
    rlim_t descriptors = raise_descriptor_limit();
    server->connection_limit = connections_within(descriptors, config);
    if (!start_workers(server)) {
        log_error("cannot start %d HTTP threads: out of memory or descriptors", config->threads);
        server->shared.stopped_at = clock_ticks();
        http_finish(server);
        return NULL;
    }
    return server;
}

void http_finish(HttpServer *server) {
    for (int i = 0; i < server->worker_count; i++)
        worker_join(&server->workers[i]);
    free(server);
}
