#include "answer.h"
#include "accept.h"
#include "terminal/write.h"

#define JSON_TYPE "application/json"
#define TEXT_TYPE "text/plain; charset=utf-8"

Language answer_language(const Exchange *exchange) {
    return accept_preferred_language(exchange->request->headers[HEADER_ACCEPT_LANGUAGE]);
}

static bool wants_json(const Exchange *exchange) {
    return !accept_is_only_text(exchange->request->headers[HEADER_ACCEPT]);
}

static Problem answer_json(Exchange *exchange, int status, const char *type, Json json) {
    if (!json.text)
        return PROBLEM_INTERNAL;
    exchange->reply->allocated = json.text;
    reply_set_body(exchange->reply, status, type, json.text, json.size);
    return PROBLEM_NONE;
}

static Terminal terminal_on(const Exchange *exchange, const TextBody *body) {
    return (Terminal){
        .console = {.out = body->out, .language = answer_language(exchange)},
        .address = address_of(exchange->request, exchange->api->config->trust_proxy),
    };
}

Problem answer_game(Exchange *exchange, int status) {
    const Record *record = &exchange->op.record;
    if (wants_json(exchange))
        return answer_json(exchange, status, JSON_TYPE, json_game(record));
    TextBody body;
    if (!exchange_open_text(&body))
        return PROBLEM_INTERNAL;
    Terminal terminal = terminal_on(exchange, &body);
    terminal_game(&terminal, record);
    return exchange_answer_text(exchange, status, TEXT_TYPE, &body);
}

Problem answer_watched_game(Exchange *exchange) {
    const Record *record = &exchange->op.record;
    if (wants_json(exchange))
        return answer_json(exchange, 200, JSON_TYPE, json_watched_game(record));
    TextBody body;
    if (!exchange_open_text(&body))
        return PROBLEM_INTERNAL;
    Terminal terminal = terminal_on(exchange, &body);
    terminal_watched_game(&terminal, record);
    return exchange_answer_text(exchange, 200, TEXT_TYPE, &body);
}

Problem answer_token(Exchange *exchange, const char *token) {
    if (wants_json(exchange))
        return answer_json(exchange, 200, JSON_TYPE, json_token(token));
    TextBody body;
    if (!exchange_open_text(&body))
        return PROBLEM_INTERNAL;
    Terminal terminal = terminal_on(exchange, &body);
    terminal_token(&terminal, token);
    return exchange_answer_text(exchange, 200, TEXT_TYPE, &body);
}

Problem answer_problem(Exchange *exchange, const ProblemBody *problem) {
    if (wants_json(exchange))
        return answer_json(exchange, problem->status, PROBLEM_TYPE, json_problem(problem));
    TextBody body;
    if (!exchange_open_text(&body))
        return PROBLEM_INTERNAL;
    Terminal terminal = terminal_on(exchange, &body);
    terminal_problem(&terminal, problem->detail, problem->game);
    return exchange_answer_text(exchange, problem->status, TEXT_TYPE, &body);
}

Problem answer_welcome(Exchange *exchange) {
    TextBody body;
    if (!exchange_open_text(&body))
        return PROBLEM_INTERNAL;
    Terminal terminal = terminal_on(exchange, &body);
    terminal_welcome(&terminal);
    return exchange_answer_text(exchange, 200, TEXT_TYPE, &body);
}
