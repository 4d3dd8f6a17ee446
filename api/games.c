// The routes of /games.
#include "guards/client.h"
#include "members.h"
#include "routes.h"

#include "bridge/clock.h"
#include "bridge/log.h"
#include "bridge/text.h"

#include <ctype.h>
#include <string.h>

static Problem show_game(Exchange *exchange) {
    const StoreOp *op = &exchange->op;
    Metrics *metrics = &exchange->api->metrics;
    Problem problem = exchange_outcome(exchange);
    if (op->outcome == OUTCOME_CHANGED && bridge_game_is_over(&op->record.game))
        ++*(op->record.game.status == BRIDGE_WON ? &metrics->won : &metrics->quit);
    return problem ? problem : exchange_answer(exchange, 200, json_game(&op->record));
}

static Problem show_new_game(Exchange *exchange) {
    Api *api = exchange->api;
    const Record *record = &exchange->op.record;
    Problem problem = exchange_outcome(exchange);
    if (problem == PROBLEM_SERVER_FULL && log_is_due(&api->full_warning_due))
        log_line("warning: refusing new games at the limit of %d (--max-games)",
                 api->store->config.max_games);
    if (problem)
        return problem;
    char id[2 * ID_SIZE + 1];
    exchange->has_id = true;
    reply_format_header(exchange->reply, "Location", "%s/games/%s",
                        client_prefix(exchange->request, api->config->trust_proxy),
                        text_from_bytes(id, record->id, ID_SIZE));
    return exchange_answer(exchange, 201, json_game(record));
}

// Reads a preset bridge whole, or else only a size.
static Problem read_bridge(const Exchange *exchange, Bridge *preset, int *size) {
    cJSON *bridge = member(exchange, "bridge");
    cJSON *length = member(exchange, "size");
    if (bridge && !exchange->api->config->allow_preset)
        return PROBLEM_PRESET_DISABLED;
    if (bridge && bridge_parse(preset, member_text(bridge)) != BRIDGE_OK)
        return PROBLEM_BRIDGE;
    *size = bridge && !length ? preset->size : member_number(length);
    if (!bridge_size_is_valid(*size))
        return PROBLEM_SIZE;
    return bridge && *size != preset->size ? PROBLEM_BRIDGE_SIZE : PROBLEM_NONE;
}

// Writes the seed in its one clean form, or leaves it empty if there is none.
static bool read_seed(const Exchange *exchange, char seed[static SEED_LIMIT + 1]) {
    cJSON *given = member(exchange, "seed");
    const char *text = member_text(given);
    char digits[TEXT_DECIMAL_SIZE];
    double number = cJSON_IsNumber(given) ? given->valuedouble : -1;
    // One whole number above the limit of 2^53 is rounded down to it.
    if (number >= 0 && number <= 0x1p53 && number == (double)(int64_t)number &&
        !strstr(exchange->request->body, "9007199254740993"))
        text = text_from_number((uint64_t)number, digits);
    size_t length = 0;
    for (; length < SEED_LIMIT && text[length]; length++)
        seed[length] = (char)tolower((unsigned char)text[length]);
    seed[length] = '\0';
    return !given ||
           (length > 0 && !text[strspn(seed, "abcdefghijklmnopqrstuvwxyz0123456789-_.")] &&
            !member(exchange, "bridge"));
}

static Problem check_rate(Exchange *exchange) {
    Api *api = exchange->api;
    struct in6_addr client = client_address(exchange->request, api->config->trust_proxy);
    int wait = rate_take(&api->rate, client, (uint32_t)(clock_ticks() / SECOND));
    if (wait)
        reply_format_header(exchange->reply, "Retry-After", "%d", wait);
    return wait ? PROBLEM_RATE_LIMITED : PROBLEM_NONE;
}

static Problem create_game(Exchange *exchange) {
    Bridge preset = {0};
    int size = 0;
    char seed[SEED_LIMIT + 1];
    Problem problem =
        read_seed(exchange, seed) ? read_bridge(exchange, &preset, &size) : PROBLEM_SEED;
    if (problem || (problem = check_rate(exchange)))
        return problem;
    if (*seed)
        exchange->op.record = record_seeded(size, seed, exchange->api->store->secret);
    else
        exchange->op.record = preset.size ? record_preset(preset) : record_random(size);
    return exchange_ask(exchange, STORE_CREATE, show_new_game);
}

static Problem ask_about_game(Exchange *exchange, StoreVerb verb, Handler *then) {
    return exchange->has_id ? exchange_ask(exchange, verb, then) : PROBLEM_GAME_ID;
}

static Problem take_turn(Exchange *exchange, const char *action) {
    cJSON *version = member(exchange, "version");
    exchange->op.turn = (Turn){*action, version ? member_number(version) : ANY_VERSION};
    if (version && exchange->op.turn.version < 0)
        return PROBLEM_VERSION;
    return ask_about_game(exchange, STORE_PLAY, show_game);
}

static Problem move(Exchange *exchange) {
    const char *side = member_text(member(exchange, "move"));
    Problem problem = problem_with_move(side);
    return problem ? problem : take_turn(exchange, side);
}

static Problem retry_or_quit(Exchange *exchange) {
    cJSON *given = member(exchange, "command");
    const char *command = given ? member_text(given) : "R";
    Problem problem = problem_with_command(command);
    return problem ? problem : take_turn(exchange, command);
}

static Problem read_game(Exchange *exchange) {
    return ask_about_game(exchange, STORE_READ, show_game);
}

static Problem delete_game(Exchange *exchange) {
    return ask_about_game(exchange, STORE_DELETE, exchange_outcome);
}

const Route game_routes[] = {
    {"POST", "/games", create_game, "{\"size\": 3}", .members = {"size", "seed", "bridge"}},
    {"POST", "/games/{id}/moves", move, "{\"move\": \"U\"}", .members = {"move", "version"}},
    {"POST", "/games/{id}/retry", retry_or_quit, "{\"command\": \"R\"}",
     .members = {"command", "version"}},
    {"GET", "/games/{id}", .handle = read_game},
    {"DELETE", "/games/{id}", .handle = delete_game},
    {0},
};
