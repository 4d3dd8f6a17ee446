// What every request goes through, in the order of its checks: route, method, body length, JSON,
// members, and then its handler.
#include "api.h"
#include "access_log.h"
#include "errors.h"
#include "guards/cors.h"
#include "handlers.h"
#include "members.h"
#include "pages.h"
#include "routes.h"

#include "common/clock.h"
#include "common/log.h"
#include "common/text.h"

#include <stdlib.h>
#include <string.h>

static const char *cache_control(Caching caching) {
    switch (caching) {
    case CACHING_NONE:
        return "no-store";
    case CACHING_REVALIDATED:
        return "no-cache";
    case CACHING_FOR_GOOD:
        return "max-age=31536000, immutable";
    }
    abort();
}

Api *api_create(const ServerConfig *config, Store *store) {
    Api *api = calloc_or_log(1, sizeof *api);
    if (!api)
        return NULL;
    if (!metrics_init(&api->metrics)) {
        free(api);
        return NULL;
    }
    api->config = config;
    api->store = store;
    rate_init(&api->rate, config->create_rate);
    return api;
}

void api_free(Api *api) {
    metrics_release(&api->metrics);
    free(api);
}

// A browser shows a reply only if its preflight was allowed. So a wrong path or method is allowed
// too, and the request itself then gets the error that says what is wrong.
static Problem preflight(Exchange *exchange) {
    const Match *match = &exchange->match;
    const char *requested = cors_requested_method(exchange->request);
    const char *methods = NULL;
    if (match->first_route)
        methods = routes_add_allow(match, exchange->reply);
    if (requested && !routes_find(match, requested))
        methods = requested;
    if (!methods)
        return PROBLEM_ROUTE_NOT_FOUND;
    cors_preflight(exchange->request, methods, exchange->reply);
    return PROBLEM_NONE;
}

// Every path takes OPTIONS.
static const Route preflight_route = {.method = "OPTIONS", .handle = preflight};

static Match match_path(const ServerConfig *config, const char *path) {
    Match match = routes_match(path);
    bool is_metrics = match.first_route && match.first_route->handle == service_show_metrics;
    return is_metrics && !config->metrics ? (Match){0} : match;
}

static Problem find_route(Exchange *exchange) {
    const Request *request = exchange->request;
    const Match *match = &exchange->match;
    exchange->match = match_path(exchange->api->config, request->path);
    exchange->has_id =
        text_to_bytes(exchange->op.record.id, ID_SIZE, match->parameter, match->parameter_length);
    if (strcmp(request->method, preflight_route.method) == 0) {
        exchange->route = &preflight_route;
        return PROBLEM_NONE;
    }
    if (!match->first_route)
        return PROBLEM_ROUTE_NOT_FOUND;
    exchange->route = routes_find(match, request->method);
    return exchange->route ? PROBLEM_NONE : PROBLEM_METHOD;
}

static Problem read_body_and_handle(Exchange *exchange) {
    Problem problem = members_read(exchange);
    if (!problem)
        problem = exchange->route->handle(exchange);
    cJSON_Delete(exchange->body);
    exchange->body = NULL;
    return problem;
}

static Problem dispatch(Exchange *exchange) {
    Problem problem = find_route(exchange);
    if (problem == PROBLEM_ROUTE_NOT_FOUND && pages_is_for_browser(exchange->request))
        return pages_answer_browser(exchange);
    if (problem)
        return problem;
    if (exchange->request->too_large)
        return PROBLEM_BODY_TOO_LARGE;
    if (exchange->request->out_of_memory)
        return PROBLEM_INTERNAL;
    if (exchange->route->reads_body)
        return read_body_and_handle(exchange);
    return exchange->route->handle(exchange);
}

static void warn_of_untrusted_proxy(Api *api, const Request *request) {
    if (!request->headers[HEADER_FORWARDED_FOR] || api->config->trust_proxy > 0)
        return;
    bool has_warned = atomic_exchange(&api->has_warned_of_proxy, true);
    if (!has_warned)
        log_line("warning: X-Forwarded-For is ignored while --trust-proxy is 0, so all players "
                 "behind a proxy share its --create-rate");
}

static Problem begin_exchange(Exchange *exchange, Api *api, Request *request) {
    exchange->api = api;
    exchange->request = request;
    if (api->config->access_log)
        exchange->method = access_log_method(request->method);
    warn_of_untrusted_proxy(api, request);
    return dispatch(exchange);
}

static Problem resume_exchange(Exchange *exchange) {
    exchange->is_waiting = false;
    return exchange->resume(exchange);
}

static void record_exchange(const Exchange *exchange, Problem problem) {
    Api *api = exchange->api;
    int64_t microseconds = clock_ticks() - exchange->request->started_at;
    metrics_count_request(&api->metrics, exchange->match.number, exchange->reply->status);
    metrics_time_request(&api->metrics, microseconds - exchange->time_watching);
    if (api->config->access_log)
        access_log_write(exchange, problem, microseconds);
}

HttpProgress api_handle(void *context, Request *request, void *state, Reply *reply) {
    Api *api = context;
    Exchange *exchange = state;
    exchange->reply = reply;
    reply_add_header(reply, "X-Content-Type-Options", "nosniff");

    Problem problem;
    if (exchange->is_waiting)
        problem = resume_exchange(exchange);
    else
        problem = begin_exchange(exchange, api, request);
    if (exchange->is_waiting)
        return exchange->waits_long ? HTTP_WAITS_LONG : HTTP_WAITS_BRIEFLY;

    if (problem)
        errors_answer(exchange, problem);
    reply_add_header(reply, "Cache-Control", cache_control(exchange->caching));
    cors_expose(&api->config->cors_origins, request, reply);
    record_exchange(exchange, problem);
    return HTTP_ANSWERED;
}
