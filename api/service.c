// The routes that speak of the service itself.
#include "handlers.h"

#include <string.h>

Problem service_show_health(Exchange *exchange) {
    static const char body[] = "{\"status\":\"ok\"}\n";
    reply_set_body(exchange->reply, 200, "application/json", body, strlen(body));
    return PROBLEM_NONE;
}

Problem service_show_readiness(Exchange *exchange) {
    if (exchange->api->store->failing)
        return PROBLEM_STORE_UNAVAILABLE;
    return service_show_health(exchange);
}

Problem service_show_metrics(Exchange *exchange) {
    const Api *api = exchange->api;
    Gauges gauges = {
        .store = api->store,
        .connections = api->http ? http_open_connections(api->http) : 0,
        .waiting_watchers = api->waiting_watchers,
    };
    TextBody body;
    if (!exchange_open_text(&body))
        return PROBLEM_INTERNAL;
    metrics_write(&api->metrics, &gauges, body.out);
    return exchange_answer_text(exchange, 200, "text/plain; version=0.0.4; charset=utf-8", &body);
}
