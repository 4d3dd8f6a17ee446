// What every request goes through, in the order of its checks: route, method, body length, JSON,
// members, and then its handler.
#include "api.h"
#include "access_log.h"
#include "guards/cors.h"
#include "guards/language.h"

#include "bridge/clock.h"
#include "bridge/log.h"

#include <stdlib.h>
#include <string.h>

Api *api_create(const ServerConfig *config, Store *store) {
    Api *api = calloc(1, sizeof *api);
    if (api) {
        api->config = config;
        api->store = store;
        rate_init(&api->rate, config->create_rate);
    }
    return api;
}

// A client's text, though known to be UTF-8: it is cut between characters and kept to one line.
static void set_subject(Exchange *exchange, const char *name) {
    size_t length = strnlen(name, sizeof exchange->subject - sizeof "\"...\"");
    while ((name[length] & 0xC0) == 0x80)
        length--;
    snprintf(exchange->subject, sizeof exchange->subject, "\"%.*s%s\"", (int)length, name,
             name[length] ? "..." : "");
    text_flatten(exchange->subject);
}

static Problem run_handler(Api *api, Exchange *exchange) {
    const Route *route = exchange->route;
    Members members = {0};
    Problem problem = PROBLEM_NONE;
    if (route->members)
        problem = members_read(&members, &exchange->request, route->members);
    if (members.culprit)
        set_subject(exchange, members.culprit);
    if (!problem && route->prepare) {
        exchange->op.now = clock_now();
        problem = route->prepare(api, exchange, &members);
    }
    cJSON_Delete(members.object);
    return problem;
}

static Problem check(Api *api, Exchange *exchange) {
    const Request *request = &exchange->request;
    exchange->path = path_match(request->path, &exchange->parameter);
    if (exchange->path == PATH_COUNT)
        return PROBLEM_ROUTE_NOT_FOUND;
    exchange->route = route_find(exchange->path, request->method);
    if (!exchange->route)
        return PROBLEM_METHOD;
    if (request->too_large)
        return PROBLEM_BODY_TOO_LARGE;
    return request->out_of_memory ? PROBLEM_INTERNAL : run_handler(api, exchange);
}

bool api_prepare(Api *api, Exchange *exchange) {
    if (exchange->request.headers[HEADER_FORWARDED_FOR] && api->config->trust_proxy == 0 &&
        !atomic_exchange(&api->warned_of_proxy, true))
        log_line("warning: X-Forwarded-For is ignored while --trust-proxy is 0, so all players "
                 "behind a proxy share its --create-rate");
    exchange->problem = check(api, exchange);
    return !exchange->problem && exchange->route->prepare;
}

// Adds the header that goes with the problem, and returns what its text leads up to, if anything.
static const char *add_particulars(const Exchange *exchange, Reply *reply) {
    switch (exchange->problem) {
    case PROBLEM_METHOD:
        reply_add_header(reply, "Allow", path_methods(exchange->path, reply->allow));
        return reply->allow;
    case PROBLEM_RATE_LIMITED:
        reply_add_header(reply, "Retry-After",
                         text_from_number((uint64_t)exchange->retry_after, reply->retry_after));
        return "";
    case PROBLEM_SERVER_FULL:
        reply_add_header(reply, "Retry-After", "30");
        return "";
    case PROBLEM_STORE_UNAVAILABLE:
        reply_add_header(reply, "Retry-After", "1");
        return "";
    default:
        if (*exchange->subject ||
            strcmp(problem_info(exchange->problem)->code, "invalid_json") != 0)
            return exchange->subject;
        return exchange->route->example;
    }
}

static void answer_problem(const Exchange *exchange, Reply *reply) {
    const ProblemInfo *info = problem_info(exchange->problem);
    Language language = language_preferred(exchange->request.headers[HEADER_ACCEPT_LANGUAGE]);
    char detail[512];
    snprintf(detail, sizeof detail, "%s%s", info->text[language], add_particulars(exchange, reply));
    ProblemBody body = {.title = statuses[status_index(info->status)].title,
                        .status = info->status,
                        .code = info->code,
                        .detail = detail,
                        .game = info->status == 409 ? &exchange->op.record : NULL};
    reply_set_body(reply, info->status, "application/problem+json", reply->json,
                   json_write_problem(reply->json, &body));
    reply_add_header(reply, "Content-Language", language == KOREAN ? "ko" : "en");
}

void api_answer(Api *api, Exchange *exchange, Reply *reply) {
    reply_init(reply);
    if (!exchange->problem)
        exchange->problem = exchange->route->answer(api, exchange, reply);
    if (exchange->problem)
        answer_problem(exchange, reply);
    cors_expose(&api->config->cors_origins, &exchange->request, reply);
    int64_t microseconds = clock_ticks() - exchange->started_at;
    metrics_count_request(&api->metrics, exchange->path, reply->status, microseconds);
    if (api->config->access_log)
        access_log_write(api, exchange, reply->status, microseconds);
}
