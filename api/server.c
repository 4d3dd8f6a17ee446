// The main thread accepts every connection and gives it to the HTTP thread that has the fewest.
// Threads that share a listening socket take uneven shares, and cannot keep one limit.
//
// At the limit, a few more connections are let in for one request each, so that idle ones do not
// lock the players out. Beyond those, clients wait in the listen queue.
#include "../src/http/sockets.h"
#include "../src/http/worker.h"
#include "sweeper.h"

#include "bridge/clock.h"
#include "bridge/log.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    OVERFLOW_CONNECTIONS = 32,
    OWN_DESCRIPTORS = 24, // standard streams, the listener, the store
    DESCRIPTORS_PER_THREAD = 6,
    FULL_PAUSE_MS = 20, // between looks for room
};

typedef struct {
    Api *api;
    int listener;
    int limit;
    int64_t next_warning;
    Worker *workers;
    int worker_count;
} Server;

static int connection_limit(const ServerConfig *config) {
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max}) == 0)
        files.rlim_cur = files.rlim_max;
    int others = OVERFLOW_CONNECTIONS + OWN_DESCRIPTORS + DESCRIPTORS_PER_THREAD * config->threads;
    if (files.rlim_cur >= (rlim_t)config->max_connections + (rlim_t)others)
        return config->max_connections;
    return files.rlim_cur > (rlim_t)others ? (int)files.rlim_cur - others : 1;
}

static Worker *least_loaded(const Server *server) {
    Worker *least = server->workers;
    for (int i = 1; i < server->worker_count; i++)
        if (server->workers[i].load < least->load)
            least = &server->workers[i];
    return least;
}

static void warn_of_limit(Server *server) {
    if (clock_ticks() < server->next_warning)
        return;
    server->next_warning = clock_ticks() + 60 * SECOND;
    log_line("warning: at the limit of %d connections (the lower of --max-connections and what "
             "ulimit -Hn allows)",
             server->limit);
}

// Accepts up to `count` waiting connections. False if there is no room for more just now.
static bool accept_some(Server *server, int count) {
    while (count-- > 0) {
        int open = server->api->metrics.connections;
        Connection *connection =
            open < server->limit + OVERFLOW_CONNECTIONS ? malloc(sizeof *connection) : NULL;
        if (!connection)
            return false;
        *connection = (Connection){.address_size = sizeof connection->address};
        connection->socket = accept4(server->listener, (struct sockaddr *)&connection->address,
                                     &connection->address_size, SOCK_CLOEXEC | SOCK_NONBLOCK);
        if (connection->socket < 0) {
            bool passing = errno == EAGAIN || errno == ECONNABORTED;
            free(connection);
            return passing;
        }
        if ((connection->overflow = open >= server->limit))
            warn_of_limit(server);
        worker_adopt(least_loaded(server), connection);
    }
    return true;
}

static void accept_until(Server *server, int stop, Sweeper *sweeper) {
    struct pollfd sources[] = {{stop, POLLIN, 0}, {server->listener, POLLIN, 0}};
    for (bool has_room = true; !sources[0].revents;) {
        int patience = sweeper_tick(sweeper, server->api->store);
        poll(sources, has_room ? 2 : 1, has_room ? patience : FULL_PAUSE_MS);
        // A client that has connected is in flight, so a stop empties the listen queue.
        has_room = accept_some(server, sources[0].revents ? SOMAXCONN : 64);
    }
}

bool server_run(const ServerConfig *config, Store *store, int listener, int stop) {
    Server server = {.api = api_create(config, store),
                     .listener = listener,
                     .limit = connection_limit(config),
                     .workers = calloc((size_t)config->threads, sizeof(Worker))};
    Sweeper sweeper = {0};
    while (server.api && server.workers && server.worker_count < config->threads &&
           worker_start(&server.workers[server.worker_count], server.api))
        server.worker_count++;
    bool started = server.worker_count == config->threads;
    if (started) {
        socket_announce(listener, store->name, store->count(store, clock_now()));
        accept_until(&server, stop, &sweeper);
    } else {
        log_error("cannot start %d HTTP threads: out of memory or descriptors", config->threads);
    }
    close(listener);
    for (int i = 0; i < server.worker_count; i++)
        worker_stop(&server.workers[i]);
    for (int i = 0; i < server.worker_count; i++)
        worker_join(&server.workers[i]);
    sweeper_finish(&sweeper);
    free(server.workers);
    free(server.api);
    return started;
}
