// Joins the API to its sockets, and gives the store its regular sweep.
#include "api.h"

#include "bridge/clock.h"
#include "bridge/log.h"
#include "bridge/ticker.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct {
    StoreOp op;
    sem_t done;
} Errand;

static void on_errand_done(StoreOp *op) {
    sem_post(&((Errand *)op)->done);
}

static Outcome run_errand(Store *store, StoreVerb verb) {
    Errand errand = {.op = {verb, clock_now(), .done = on_errand_done}};
    sem_init(&errand.done, 0, 0);
    if (store_submit(store, &errand.op) == STORE_PENDING)
        while (sem_wait(&errand.done) != 0) // a signal interrupts it
            continue;
    return errand.op.outcome;
}

static int64_t sweep(void *store) {
    return run_errand(store, STORE_SWEEP) == OUTCOME_CHANGED ? 5 * MILLISECOND : SECOND;
}

static void announce(Store *store, int listener) {
    size_t games = store->count(store, clock_now());
    log_line("serving http://%s from %s with %zu game%s (version " BRIDGE_GAME_VERSION ")",
             http_address(listener, (char[ADDRESS_TEXT_SIZE]){0}), store->name, games,
             games == 1 ? "" : "s");
}

bool server_run(const ServerConfig *config, Store *store, int listener, int stop) {
    Api *api = api_create(config, store);
    HttpConfig http_config = {
        api_handle,     api, sizeof(Exchange), config->threads, config->max_connections,
        config->timeout};
    Ticker sweeper = {0};
    HttpServer *http =
        api && ticker_start(&sweeper, sweep, store) ? http_start(&http_config) : NULL;
    bool started = http;
    if (started) {
        api->http = http;
        api->watcher_places =
            http_connection_limit(http) / 2; // so that they never keep players out
        announce(store, listener);
        http_accept_until(http, listener, stop);
    }
    close(listener);
    if (started) {
        run_errand(store, STORE_DISMISS_WATCHERS);
        http_finish(http);
    }
    ticker_stop(&sweeper);
    free(api);
    return started;
}

int server_listen(const char *host, int port) {
    return http_listen(host, port);
}

bool server_is_healthy(const char *host, int port) {
    return http_probe(host, port, "/healthz");
}
