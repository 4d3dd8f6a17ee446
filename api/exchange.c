#include "exchange.h"

#include "common/clock.h"
#include "store/secret.h"

#include <stdlib.h>

static void on_store_done(StoreOp *op) {
    Exchange *exchange = (Exchange *)((char *)op - offsetof(Exchange, op));
    http_wake(exchange->request);
}

Problem exchange_ask(Exchange *exchange, StoreVerb verb, Handler *then) {
    exchange->op.verb = verb;
    exchange->op.now = clock_now();
    exchange->op.done = on_store_done;
    if (store_submit(exchange->api->store, &exchange->op) == STORE_FINISHED)
        return then(exchange);
    exchange->is_waiting = true;
    exchange->waits_long = verb == STORE_WATCH;
    exchange->resume = then;
    return PROBLEM_NONE;
}

Problem exchange_ask_about_game(Exchange *exchange, StoreVerb verb, Handler *then) {
    if (!exchange->has_id)
        return PROBLEM_GAME_ID;
    return exchange_ask(exchange, verb, then);
}

const char *exchange_make_token(Exchange *exchange) {
    uint8_t secret[SECRET_SIZE];
    secret_copy(exchange->api->store, secret);
    return token_make(exchange->token, exchange->op.record.id, secret);
}

bool exchange_open_text(TextBody *body) {
    *body = (TextBody){0};
    body->out = open_memstream(&body->text, &body->size);
    return body->out != NULL;
}

Problem exchange_answer_text(Exchange *exchange, int status, const char *type, TextBody *body) {
    bool written = ferror(body->out) == 0;
    bool closed = fclose(body->out) == 0;
    if (!written || !closed) {
        free(body->text);
        return PROBLEM_INTERNAL;
    }
    exchange->reply->allocated = body->text;
    reply_set_body(exchange->reply, status, type, body->text, body->size);
    return PROBLEM_NONE;
}

static Problem problem_with_state(const Record *record) {
    if (bridge_game_is_over(&record->game) || record->version == INT32_MAX)
        return PROBLEM_GAME_OVER;
    if (record->game.status == BRIDGE_FELL)
        return PROBLEM_RETRY_REQUIRED;
    return PROBLEM_NOT_FALLEN;
}

Problem exchange_outcome(Exchange *exchange) {
    switch (exchange->op.outcome) {
    case OUTCOME_CHANGED:
    case OUTCOME_UNCHANGED:
        return PROBLEM_NONE;
    case OUTCOME_STALE_VERSION:
        return PROBLEM_STALE_VERSION;
    case OUTCOME_ILLEGAL_STATE:
        return problem_with_state(&exchange->op.record);
    case OUTCOME_NOT_FOUND:
        return PROBLEM_GAME_NOT_FOUND;
    case OUTCOME_FULL:
        return PROBLEM_SERVER_FULL;
    case OUTCOME_UNAVAILABLE:
        return PROBLEM_STORE_UNAVAILABLE;
    }
    abort();
}
