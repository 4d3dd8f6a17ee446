// What every request goes through, in the order of its checks: route, method, body length, JSON,
// members, and then its handler.
#include "api.h"
#include "access_log.h"
#include "bridge/text.h"
#include "errors.h"
#include "guards/cors.h"
#include "members.h"
#include "routes.h"

#include "bridge/clock.h"
#include "bridge/log.h"

#include <string.h>

Api *api_create(const ServerConfig *config, Store *store) {
    Api *api = log_allocate(sizeof *api);
    if (api) {
        api->config = config;
        api->store = store;
        rate_init(&api->rate, config->create_rate);
    }
    return api;
}

static Problem preflight(Exchange *exchange) {
    cors_preflight(exchange->request, routes_allow(&exchange->match, exchange->reply),
                   exchange->reply);
    return PROBLEM_NONE;
}

static Problem dispatch(Exchange *exchange) {
    static const Route any_path = {"OPTIONS", .handle = preflight};
    const Request *request = exchange->request;
    exchange->match = routes_match(request->path);
    if (!exchange->match.routes)
        return PROBLEM_ROUTE_NOT_FOUND;
    exchange->has_id = text_to_bytes(exchange->op.record.id, ID_SIZE, exchange->match.parameter,
                                     exchange->match.length);
    const Route *route = exchange->route = strcmp(request->method, any_path.method) == 0
                                               ? &any_path
                                               : routes_find(&exchange->match, request->method);
    if (!route)
        return PROBLEM_METHOD;
    if (request->too_large)
        return PROBLEM_BODY_TOO_LARGE;
    if (request->out_of_memory)
        return PROBLEM_INTERNAL;
    Problem problem = route->example ? members_read(exchange) : PROBLEM_NONE;
    if (!problem)
        problem = route->handle(exchange);
    cJSON_Delete(exchange->body);
    return problem;
}

static Problem begin(Api *api, Request *request, Exchange *exchange) {
    exchange->api = api;
    exchange->request = request;
    if (api->config->access_log)
        exchange->method = access_log_method(request->method);
    if (request->headers[HEADER_FORWARDED_FOR] && api->config->trust_proxy == 0 &&
        !atomic_exchange(&api->warned_of_proxy, true))
        log_line("warning: X-Forwarded-For is ignored while --trust-proxy is 0, so all players "
                 "behind a proxy share its --create-rate");
    return dispatch(exchange);
}

HttpProgress api_handle(void *context, Request *request, void *state, Reply *reply) {
    Api *api = context;
    Exchange *exchange = state;
    Handler *woken = exchange->waiting;
    exchange->waiting = NULL;
    exchange->reply = reply;
    reply_add_header(reply, "Cache-Control", "no-store");
    reply_add_header(reply, "X-Content-Type-Options", "nosniff");
    Problem problem = woken ? woken(exchange) : begin(api, request, exchange);
    if (exchange->waiting)
        return exchange->waits_long ? HTTP_WAITS_LONG : HTTP_WAITS_BRIEFLY;
    if (problem)
        errors_answer(exchange, problem);
    cors_expose(&api->config->cors_origins, request, reply);
    int64_t microseconds = clock_ticks() - request->started_at;
    metrics_count_request(&api->metrics, exchange->match.number, routes_name(&exchange->match),
                          reply->status);
    metrics_time_request(&api->metrics, microseconds);
    if (api->config->access_log)
        access_log_write(exchange, problem, microseconds);
    return HTTP_ANSWERED;
}
