#include "answer.h"
#include "accept.h"
#include "terminal/write.h"

#include "common/clock.h"
#include "common/text.h"

#include <string.h>

#define JSON_TYPE "application/json"
#define TEXT_TYPE "text/plain; charset=utf-8"

Language answer_language(const Exchange *exchange) {
    return accept_preferred_language(exchange->request->headers[HEADER_ACCEPT_LANGUAGE]);
}

static bool wants_json(const Exchange *exchange) {
    return !accept_is_only_text(exchange->request->headers[HEADER_ACCEPT]);
}

Spelling answer_spelling(const Exchange *exchange) {
    return wants_json(exchange) ? SPELLING_JSON : SPELLING_FORM;
}

// Each program's User-Agent begins with its name, but PowerShell's begins as a browser's does.
static bool is_terminal_program(const char *agent) {
    static const char *const names[] = {"curl", "Wget", "HTTPie", "xh"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (text_first_word_is(agent, "/ ", names[i]))
            return true;
    }
    return strstr(agent, "PowerShell/") != NULL;
}

bool answer_is_for_terminal(const Exchange *exchange) {
    const char *accept = exchange->request->headers[HEADER_ACCEPT];
    const char *agent = exchange->request->headers[HEADER_USER_AGENT];
    if (!wants_json(exchange))
        return true;
    return agent && is_terminal_program(agent) && !accept_names_html(accept);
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
    bool has_come_back = exchange->op.verb == STORE_READ;
    if (record->version == 0)
        terminal_opening(&terminal, record, exchange_make_token(exchange));
    else if (has_come_back && !bridge_game_is_over(&record->game))
        terminal_reopening(&terminal, exchange_make_token(exchange));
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
    terminal_watched_game(&terminal, record, exchange->token);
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
    if (strcmp(problem->code, "game_not_found") == 0)
        terminal_way_on(&terminal);
    return exchange_answer_text(exchange, problem->status, TEXT_TYPE, &body);
}

Problem answer_welcome(Exchange *exchange) {
    TextBody body;
    if (!exchange_open_text(&body))
        return PROBLEM_INTERNAL;
    Terminal terminal = terminal_on(exchange, &body);
    terminal_welcome(&terminal, clock_now());
    return exchange_answer_text(exchange, 200, TEXT_TYPE, &body);
}
