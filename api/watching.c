// The routes that let others watch a game.
#include "answer.h"
#include "handlers.h"
#include "token.h"

#include "common/clock.h"
#include "common/text.h"
#include "store/secret.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { LONGEST_WATCH_SECONDS = 25 };

static Problem show_token(Exchange *exchange) {
    Problem problem = exchange_outcome(exchange);
    if (problem)
        return problem;
    return answer_token(exchange, exchange_make_token(exchange));
}

Problem watching_make_token(Exchange *exchange) {
    return exchange_ask_about_game(exchange, STORE_READ, show_token);
}

static Problem show_watched_game(Exchange *exchange) {
    Problem problem = exchange_outcome(exchange);
    if (problem)
        return problem;
    return answer_watched_game(exchange);
}

// Returns false if as many watchers are waiting as may.
static bool take_place(Api *api) {
    int others = atomic_fetch_add(&api->waiting_watchers, 1);
    if (others >= api->max_watchers) {
        api->waiting_watchers--;
        return false;
    }
    return true;
}

static Problem end_wait(Exchange *exchange) {
    exchange->api->waiting_watchers--;
    exchange->time_watching = clock_ticks() - exchange->watch_started_at;
    return show_watched_game(exchange);
}

// A watcher for whom there is no place still gets any news that there is already.
static Problem show_news_or_refuse(Exchange *exchange) {
    const StoreOp *op = &exchange->op;
    if (op->outcome == OUTCOME_UNCHANGED && op->record.version == op->turn.version)
        return PROBLEM_TOO_MANY_WATCHERS;
    return show_watched_game(exchange);
}

// Sets the operation's id from the token in the path. Returns false if the token is not ours.
static bool open_token(Exchange *exchange) {
    const Match *match = &exchange->match;
    uint8_t secret[SECRET_SIZE];
    secret_copy(exchange->api->store, secret);
    // A reply in text repeats the token, and the path may be gone after a wait.
    return token_open(exchange->op.record.id, exchange->token, match->parameter,
                      match->parameter_length, secret);
}

static Problem read_wait(Exchange *exchange) {
    exchange->op.wait_seconds = LONGEST_WATCH_SECONDS;
    const char *digits = request_query(exchange->request, "wait");
    if (!digits)
        return PROBLEM_NONE;
    if (strspn(digits, "0123456789") != strlen(digits))
        return PROBLEM_WAIT;
    // However many digits there are, strtoul gives at most its largest number.
    unsigned long seconds = strtoul(digits, NULL, 10);
    if (seconds == 0)
        return PROBLEM_WAIT;
    exchange->op.wait_seconds = (int)MIN(seconds, LONGEST_WATCH_SECONDS);
    return PROBLEM_NONE;
}

Problem watching_watch(Exchange *exchange) {
    const char *after = request_query(exchange->request, "after");
    if (after) {
        exchange->op.turn.version = text_to_number(after);
        if (exchange->op.turn.version < 0)
            return PROBLEM_AFTER;
    }
    Problem problem = read_wait(exchange);
    if (problem)
        return problem;
    if (!open_token(exchange))
        return PROBLEM_GAME_NOT_FOUND;
    if (!after)
        return exchange_ask(exchange, STORE_READ, show_watched_game);
    if (!take_place(exchange->api))
        return exchange_ask(exchange, STORE_READ, show_news_or_refuse);
    exchange->op.stop_waiting = exchange->request->has_hung_up;
    exchange->watch_started_at = clock_ticks();
    return exchange_ask(exchange, STORE_WATCH, end_wait);
}
