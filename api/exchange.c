#include "exchange.h"

#include "bridge/clock.h"

static void on_store_done(StoreOp *op) {
    http_wake(((Exchange *)((char *)op - offsetof(Exchange, op)))->request);
}

Problem exchange_ask(Exchange *exchange, StoreVerb verb, Handler *then) {
    exchange->op.verb = verb;
    exchange->op.now = clock_now();
    exchange->op.done = on_store_done;
    if (store_submit(exchange->api->store, &exchange->op) == STORE_FINISHED)
        return then(exchange);
    exchange->waiting = then;
    exchange->waits_long = verb == STORE_WATCH;
    return PROBLEM_NONE;
}

Problem exchange_answer(Exchange *exchange, int status, Json json) {
    if (!json.text)
        return PROBLEM_INTERNAL;
    exchange->reply->allocated = json.text;
    reply_set_body(exchange->reply, status, "application/json", json.text, json.size);
    return PROBLEM_NONE;
}

Problem exchange_outcome(Exchange *exchange) {
    static const Problem by_outcome[] = {
        [OUTCOME_STALE_VERSION] = PROBLEM_STALE_VERSION,
        [OUTCOME_NOT_FOUND] = PROBLEM_GAME_NOT_FOUND,
        [OUTCOME_FULL] = PROBLEM_SERVER_FULL,
        [OUTCOME_UNAVAILABLE] = PROBLEM_STORE_UNAVAILABLE,
    };
    const StoreOp *op = &exchange->op;
    if (op->outcome != OUTCOME_ILLEGAL_STATE)
        return by_outcome[op->outcome];
    if (bridge_game_is_over(&op->record.game) || op->record.version == INT32_MAX)
        return PROBLEM_GAME_OVER;
    return op->record.game.status == BRIDGE_FELL ? PROBLEM_RETRY_REQUIRED : PROBLEM_NOT_FALLEN;
}
