// The routes of /games.
#include "answer.h"
#include "guards/client.h"
#include "handlers.h"
#include "members.h"
#include "seed.h"

#include "common/clock.h"
#include "common/log.h"
#include "common/text.h"
#include "store/secret.h"

#include <stdlib.h>

// What a request to create a game asks for.
typedef struct {
    int size;
    char *seed; // NULL if there is none
    bool has_preset;
    Bridge preset;
} NewGame;

static void count_ending(Metrics *metrics, const BridgeGame *game) {
    if (game->status == BRIDGE_WON)
        metrics->won++;
    if (game->status == BRIDGE_QUIT)
        metrics->quit++;
}

static Problem show_game(Exchange *exchange) {
    const StoreOp *op = &exchange->op;
    Problem problem = exchange_outcome(exchange);
    if (problem)
        return problem;
    if (op->outcome == OUTCOME_CHANGED)
        count_ending(&exchange->api->metrics, &op->record.game);
    return answer_game(exchange, 200);
}

static Problem show_new_game(Exchange *exchange) {
    Api *api = exchange->api;
    Problem problem = exchange_outcome(exchange);
    if (problem == PROBLEM_SERVER_FULL && log_is_due(&api->full_warning_due))
        log_line("warning: refusing new games at the limit of %d (--max-games)",
                 api->store->config.max_games);
    if (problem)
        return problem;
    exchange->has_id = true;

    const char *prefix = client_prefix(exchange->request, api->config->trust_proxy);
    char id[2 * ID_SIZE + 1];
    text_from_bytes(id, exchange->op.record.id, ID_SIZE);
    reply_format_header(exchange->reply, "Location", "%s/games/%s", prefix, id);
    return answer_game(exchange, 201);
}

static Problem read_seed(const Exchange *exchange, NewGame *wanted) {
    cJSON *seed = member(exchange, "seed");
    if (!seed)
        return PROBLEM_NONE;
    if (member(exchange, "bridge"))
        return PROBLEM_SEED;
    return seed_read(seed, &wanted->seed);
}

static Problem read_preset(const Exchange *exchange, NewGame *wanted) {
    cJSON *bridge = member(exchange, "bridge");
    if (!bridge)
        return PROBLEM_NONE;
    if (!exchange->api->config->allow_preset)
        return PROBLEM_PRESET_DISABLED;
    if (bridge_parse(&wanted->preset, member_text(bridge)) != BRIDGE_OK)
        return PROBLEM_BRIDGE;
    wanted->has_preset = true;
    return PROBLEM_NONE;
}

// A preset bridge needs no size, but one that is given must agree with it.
static Problem read_size(const Exchange *exchange, NewGame *wanted) {
    cJSON *size = member(exchange, "size");
    if (wanted->has_preset && !size)
        return PROBLEM_NONE;
    wanted->size = member_number(size);
    if (!bridge_size_is_valid(wanted->size))
        return PROBLEM_SIZE;
    if (wanted->has_preset && wanted->size != wanted->preset.size)
        return PROBLEM_BRIDGE_SIZE;
    return PROBLEM_NONE;
}

static Problem read_new_game(const Exchange *exchange, NewGame *wanted) {
    Problem problem = read_seed(exchange, wanted);
    if (problem)
        return problem;
    problem = read_preset(exchange, wanted);
    if (problem)
        return problem;
    return read_size(exchange, wanted);
}

static Problem check_rate(Exchange *exchange) {
    Api *api = exchange->api;
    // Pages keep asking through an outage, and must not find their rate used up when it ends.
    if (api->store->failing)
        return PROBLEM_NONE;
    struct in6_addr client = client_address(exchange->request, api->config->trust_proxy);
    uint32_t second = (uint32_t)(clock_ticks() / SECOND);
    int seconds_to_wait = rate_take(&api->rate, client, second);
    if (seconds_to_wait == 0)
        return PROBLEM_NONE;
    char address[INET6_ADDRSTRLEN];
    if (log_is_due(&api->rate_warning_due))
        log_line("warning: refusing new games from %s, which has started %d in a minute "
                 "(--create-rate)",
                 client_format(&client, address), api->config->create_rate);
    reply_format_header(exchange->reply, "Retry-After", "%d", seconds_to_wait);
    return PROBLEM_RATE_LIMITED;
}

static Record make_game(Store *store, const NewGame *wanted) {
    if (wanted->has_preset)
        return record_preset(wanted->preset);
    if (!wanted->seed)
        return record_random(wanted->size);
    uint8_t secret[SECRET_SIZE];
    secret_copy(store, secret);
    return record_seeded(wanted->size, wanted->seed, secret);
}

Problem games_create(Exchange *exchange) {
    NewGame wanted = {0};
    Problem problem = read_new_game(exchange, &wanted);
    if (!problem)
        problem = check_rate(exchange);
    if (!problem)
        exchange->op.record = make_game(exchange->api->store, &wanted);
    free(wanted.seed);
    if (problem)
        return problem;
    return exchange_ask(exchange, STORE_CREATE, show_new_game);
}

static Problem take_turn(Exchange *exchange, char action) {
    Turn turn = {.action = action, .version = ANY_VERSION};
    cJSON *version = member(exchange, "version");
    if (version) {
        turn.version = member_number(version);
        if (turn.version < 0)
            return PROBLEM_VERSION;
    }
    exchange->op.turn = turn;
    return exchange_ask_about_game(exchange, STORE_PLAY, show_game);
}

Problem games_move(Exchange *exchange) {
    const char *side = member_text(member(exchange, "move"));
    Problem problem = problem_with_move(side);
    if (problem)
        return problem;
    return take_turn(exchange, side[0]);
}

Problem games_retry_or_quit(Exchange *exchange) {
    cJSON *given = member(exchange, "command");
    const char *command = given ? member_text(given) : "R";
    Problem problem = problem_with_command(command);
    if (problem)
        return problem;
    return take_turn(exchange, command[0]);
}

Problem games_read(Exchange *exchange) {
    return exchange_ask_about_game(exchange, STORE_READ, show_game);
}

// A reply is a 204 unless something changes it.
Problem games_delete(Exchange *exchange) {
    return exchange_ask_about_game(exchange, STORE_DELETE, exchange_outcome);
}
