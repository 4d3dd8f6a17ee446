// Joins the API to its sockets, and gives the store its regular sweep.
#include "api.h"

#include "common/clock.h"
#include "common/log.h"
#include "common/ticker.h"

#include <unistd.h>

#define SWEEP_INTERVAL SECOND
#define BUSY_SWEEP_INTERVAL (5 * MILLISECOND) // while each sweep finds expired games

// An operation whose caller waits for it.
typedef struct {
    StoreOp op;
    sem_t done;
} BlockingOp;

static void on_done(StoreOp *op) {
    BlockingOp *blocking = (BlockingOp *)op;
    sem_post(&blocking->done);
}

static Outcome submit_and_wait(Store *store, StoreVerb verb) {
    BlockingOp blocking = {.op = {.verb = verb, .now = clock_now(), .done = on_done}};
    sem_init(&blocking.done, 0, 0);
    if (store_submit(store, &blocking.op) == STORE_PENDING) {
        while (sem_wait(&blocking.done) != 0)
            continue; // A signal has interrupted the wait.
    }
    return blocking.op.outcome;
}

static int64_t sweep(void *store) {
    Outcome outcome = submit_and_wait(store, STORE_SWEEP);
    return outcome == OUTCOME_CHANGED ? BUSY_SWEEP_INTERVAL : SWEEP_INTERVAL;
}

static void announce(Store *store, int listener) {
    ListenerAddress address = http_address(listener);
    size_t games = store->count(store, clock_now());
    log_line("serving http://%s from %s with %zu %s (version " BRIDGE_GAME_VERSION ")%s",
             address.text, store->name, games, games == 1 ? "game" : "games",
             address.is_all ? ", and listening on all addresses" : "");
}

static HttpServer *start_http(Api *api) {
    const ServerConfig *config = api->config;
    HttpConfig http_config = {
        .handle = api_handle,
        .context = api,
        .state_size = sizeof(Exchange),
        .threads = config->threads,
        .max_connections = config->max_connections,
        .timeout = config->timeout,
        .max_header_size = config->max_header_size,
    };
    return http_start(&http_config);
}

static void serve_until_stop(Api *api, HttpServer *http, int listener, int stop) {
    api->http = http;
    // The other half of the connections is kept for players.
    api->max_watchers = http_connection_limit(http) / 2;
    announce(api->store, listener);
    http_accept_until(http, listener, stop);
    close(listener);
    submit_and_wait(api->store, STORE_DISMISS_WATCHERS);
    http_finish(http);
}

bool server_run(const ServerConfig *config, Store *store, int listener, int stop) {
    Api *api = api_create(config, store);
    if (!api) {
        close(listener);
        return false;
    }
    Ticker sweeper;
    HttpServer *http = NULL;
    if (ticker_start(&sweeper, sweep, store))
        http = start_http(api);
    bool started = http != NULL;
    if (started)
        serve_until_stop(api, http, listener, stop);
    else
        close(listener);
    ticker_stop(&sweeper);
    api_free(api);
    return started;
}

bool server_is_healthy(const char *host, int port) {
    return http_probe(host, port, "/healthz");
}
