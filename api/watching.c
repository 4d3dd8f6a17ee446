// The routes that let others watch a game.
#include "routes.h"
#include "token.h"

#include "bridge/text.h"

static Problem show_token(Exchange *exchange) {
    char token[TOKEN_TEXT_SIZE];
    Problem problem = exchange_outcome(exchange);
    if (problem)
        return problem;
    token_make(token, exchange->op.record.id, exchange->api->store->secret);
    return exchange_answer(exchange, 200, json_token(token));
}

static Problem make_token(Exchange *exchange) {
    return exchange->has_id ? exchange_ask(exchange, STORE_READ, show_token) : PROBLEM_GAME_ID;
}

static Problem show_watched_game(Exchange *exchange) {
    Problem problem = exchange_outcome(exchange);
    return problem ? problem
                   : exchange_answer(exchange, 200, json_watched_game(&exchange->op.record));
}

static Problem end_wait(Exchange *exchange) {
    exchange->api->watcher_places++;
    return show_watched_game(exchange);
}

// A watcher for whom there is no place still gets any news that there is already.
static Problem show_news_or_refuse(Exchange *exchange) {
    const StoreOp *op = &exchange->op;
    bool would_wait = op->outcome == OUTCOME_UNCHANGED && op->record.version == op->turn.version;
    return would_wait ? PROBLEM_TOO_MANY_WATCHERS : show_watched_game(exchange);
}

static Problem watch(Exchange *exchange) {
    Api *api = exchange->api;
    char *after = request_query(exchange->request, "after");
    if (after && (exchange->op.turn.version = text_to_number(text_trim(after))) < 0)
        return PROBLEM_AFTER;
    if (!token_open(exchange->op.record.id, exchange->match.parameter, exchange->match.length,
                    api->store->secret))
        return PROBLEM_GAME_NOT_FOUND;
    if (!after)
        return exchange_ask(exchange, STORE_READ, show_watched_game);
    if (api->watcher_places-- > 0)
        return exchange_ask(exchange, STORE_WATCH, end_wait);
    api->watcher_places++;
    return exchange_ask(exchange, STORE_READ, show_news_or_refuse);
}

const Route watching_routes[] = {
    {"POST", "/games/{id}/watch", make_token, .example = "{}"},
    {"GET", "/watch/{token}", .handle = watch},
    {0},
};
