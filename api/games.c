// The handlers of /games.
#include "guards/client.h"
#include "handlers.h"

#include "bridge/clock.h"
#include "bridge/log.h"

#include <string.h>

// Reads a preset bridge whole, or else only a size.
static Problem read_bridge(const Api *api, Members *members, Bridge *preset, int *size) {
    cJSON *bridge = members->values[MEMBER_BRIDGE];
    cJSON *length = members->values[MEMBER_SIZE];
    if (bridge && !api->config->allow_preset)
        return PROBLEM_PRESET_DISABLED;
    if (bridge && bridge_parse(preset, member_text(bridge)) != BRIDGE_OK)
        return PROBLEM_BRIDGE;
    *size = bridge && !length ? preset->size : member_number(length);
    if (!bridge_size_is_valid(*size))
        return PROBLEM_SIZE;
    return bridge && *size != preset->size ? PROBLEM_BRIDGE_SIZE : PROBLEM_NONE;
}

Problem prepare_create(Api *api, Exchange *exchange, Members *members) {
    Bridge preset = {0};
    int size = 0;
    Problem problem = read_bridge(api, members, &preset, &size);
    if (problem)
        return problem;
    struct in6_addr client = client_address(&exchange->request, api->config->trust_proxy);
    exchange->retry_after = rate_take(&api->rate, client, (uint32_t)(clock_ticks() / SECOND));
    if (exchange->retry_after)
        return PROBLEM_RATE_LIMITED;
    exchange->op.verb = STORE_CREATE;
    exchange->op.record = preset.size ? record_preset(preset) : record_random(size);
    return PROBLEM_NONE;
}

static Problem prepare_on_game(Exchange *exchange, StoreVerb verb) {
    PathParameter id = exchange->parameter;
    exchange->op.verb = verb;
    return text_to_bytes(exchange->op.record.id, ID_SIZE, id.text, id.length)
               ? PROBLEM_NONE
               : PROBLEM_GAME_NOT_FOUND;
}

static Problem prepare_turn(Exchange *exchange, const char *action, cJSON *version) {
    exchange->op.turn = (Turn){*action, version ? member_number(version) : ANY_VERSION};
    if (version && exchange->op.turn.version < 0)
        return PROBLEM_VERSION;
    return prepare_on_game(exchange, STORE_PLAY);
}

Problem prepare_move(Api *api, Exchange *exchange, Members *members) {
    const char *move = member_text(members->values[MEMBER_MOVE]);
    Problem problem = problem_with_move(move);
    return problem ? problem : prepare_turn(exchange, move, members->values[MEMBER_VERSION]);
}

Problem prepare_command(Api *api, Exchange *exchange, Members *members) {
    cJSON *given = members->values[MEMBER_COMMAND];
    const char *command = given ? member_text(given) : "R";
    Problem problem = problem_with_command(command);
    return problem ? problem : prepare_turn(exchange, command, members->values[MEMBER_VERSION]);
}

Problem prepare_read(Api *api, Exchange *exchange, Members *members) {
    return prepare_on_game(exchange, STORE_READ);
}

Problem prepare_delete(Api *api, Exchange *exchange, Members *members) {
    return prepare_on_game(exchange, STORE_DELETE);
}

static Problem problem_of(const StoreOp *op) {
    static const Problem by_outcome[] = {
        [OUTCOME_STALE_VERSION] = PROBLEM_STALE_VERSION,
        [OUTCOME_NOT_FOUND] = PROBLEM_GAME_NOT_FOUND,
        [OUTCOME_FULL] = PROBLEM_SERVER_FULL,
        [OUTCOME_UNAVAILABLE] = PROBLEM_STORE_UNAVAILABLE,
    };
    if (op->outcome != OUTCOME_ILLEGAL_STATE)
        return by_outcome[op->outcome];
    if (bridge_game_is_over(&op->record.game) || op->record.version == INT32_MAX)
        return PROBLEM_GAME_OVER;
    return op->record.game.status == BRIDGE_FELL ? PROBLEM_RETRY_REQUIRED : PROBLEM_NOT_FALLEN;
}

Problem answer_game(Api *api, Exchange *exchange, Reply *reply) {
    const StoreOp *op = &exchange->op;
    Problem problem = problem_of(op);
    if (op->outcome == OUTCOME_FULL && log_is_due(&api->full_warning_due))
        log_line("warning: refusing new games at the limit of %d (--max-games)",
                 api->store->config.max_games);
    if (problem || op->verb == STORE_DELETE)
        return problem;
    if (op->outcome == OUTCOME_CHANGED && bridge_game_is_over(&op->record.game))
        ++*(op->record.game.status == BRIDGE_WON ? &api->metrics.won : &api->metrics.quit);
    reply->reusable = op->verb != STORE_CREATE;
    if (op->verb == STORE_CREATE) {
        text_from_bytes(stpcpy(reply->location, "/games/"), op->record.id, ID_SIZE);
        reply_add_header(reply, "Location", reply->location);
    }
    reply_set_body(reply, op->verb == STORE_CREATE ? 201 : 200, "application/json", reply->json,
                   json_write_game(reply->json, &op->record));
    return PROBLEM_NONE;
}
