// The routes that speak of the service itself.
#include "routes.h"

#include <stdlib.h>

static Problem health(Exchange *exchange) {
    static const char body[] = "{\"status\":\"ok\"}\n";
    reply_set_body(exchange->reply, 200, "application/json", body, sizeof body - 1);
    return PROBLEM_NONE;
}

static Problem readiness(Exchange *exchange) {
    return exchange->api->store->failing ? PROBLEM_STORE_UNAVAILABLE : health(exchange);
}

static Problem metrics(Exchange *exchange) {
    const Api *api = exchange->api;
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return PROBLEM_INTERNAL;
    metrics_write(&api->metrics, api->store, api->http ? http_open_connections(api->http) : 0, out);
    bool cut_short = ferror(out);
    if (fclose(out) != 0 || cut_short) {
        free(text);
        return PROBLEM_INTERNAL;
    }
    exchange->reply->allocated = text;
    reply_set_body(exchange->reply, 200, "text/plain; version=0.0.4; charset=utf-8", text, size);
    return PROBLEM_NONE;
}

const Route service_routes[] = {
    {"GET", "/healthz", .handle = health},
    {"GET", "/readyz", .handle = readiness},
    // A proxy's rule that keeps /metrics private may not know of //metrics.
    {"GET", "/metrics", .handle = metrics, .exact = true},
    {0},
};
