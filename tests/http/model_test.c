// Random requests, good and bad, against a plain model of the rules that shares nothing with the
// engine: it keeps the moves made, where the engine keeps a count.
#include "http.h"

typedef struct {
    const char *path;
    char bridge[21], moves[21];
    const char *status;
    int attempts, version;
    char last_action;
    const char *falls; // the first 24, with commas
    bool stubborn;     // it falls and retries until well past those
    const char *body;  // the last reply that showed it
} Model;

static bool is(const Model *model, const char *status) {
    return strcmp(model->status, status) == 0;
}

static void start(Model *model) {
    *model =
        (Model){.status = "playing", .attempts = 1, .falls = "", .stubborn = random_below(12) == 0};
    for (unsigned size = 3 + random_below(18), tile = 0; tile < size; tile++)
        model->bridge[tile] = "UD"[random_below(2)];
    model->path = new_game(model->bridge);
    model->body = get(model->path).body;
}

static void apply(Model *model, char action) {
    if (action == 'Q') {
        model->status = "quit";
    } else if (action == 'R') {
        model->status = "playing";
        model->attempts++;
        memset(model->moves, 0, sizeof model->moves);
    } else {
        model->moves[strlen(model->moves)] = action;
        if (strcmp(model->moves, model->bridge) == 0)
            model->status = "won";
        else if (strncmp(model->moves, model->bridge, strlen(model->moves)) != 0)
            model->status = "fell";
        if (is(model, "fell") && model->attempts <= 24)
            model->falls =
                text("%s%s%zu", model->falls, *model->falls ? "," : "", strlen(model->moves));
    }
    model->version++;
    model->last_action = action;
}

// The error code that a well-formed turn gets: "" if it applies, and NULL for a resend.
static const char *verdict(const Model *model, char action, int version) {
    if (version >= 0 && version != model->version)
        return version == model->version - 1 && action == model->last_action ? NULL
                                                                             : "stale_version";
    if (is(model, "won") || is(model, "quit"))
        return "game_over";
    if (action == 'R' || action == 'Q')
        return is(model, "fell") ? "" : "not_fallen";
    return is(model, "fell") ? "retry_required" : "";
}

static void compare(const Model *model, const cJSON *game) {
    const char *rows[2] = {"", ""};
    const char *steps = "";
    for (int tile = 0; model->moves[tile]; tile++) {
        char move = model->moves[tile];
        bool safe = move == model->bridge[tile];
        for (int row = 0; row < 2; row++)
            rows[row] =
                text("%s%s%c", rows[row], tile ? " | " : "", move == "UD"[row] ? "XO"[safe] : ' ');
        steps = text("%s%s{\"move\":\"%c\",\"safe\":%s}", steps, tile ? "," : "", move,
                     safe ? "true" : "false");
    }
    assert_string_equal(printed(game, "map"), text("[\"[ %s ]\",\"[ %s ]\"]", rows[0], rows[1]));
    assert_string_equal(printed(game, "steps"), text("[%s]", steps));
    assert_string_equal(printed(game, "falls"), text("[%s]", model->falls));
    assert_string_equal(string(game, "status"), model->status);
    assert_string_equal(printed(game, "success"), is(model, "won") ? "true" : "false");
    assert_int_equal(number(game, "attempts"), model->attempts);
    assert_int_equal(number(game, "version"), model->version);
    assert_string_equal(string(cJSON_GetObjectItem(game, "reveal"), "bridge"),
                        is(model, "won") || is(model, "quit") ? model->bridge : "");
}

static char likely_action(const Model *model) {
    size_t tile = strlen(model->moves);
    if (model->stubborn && model->attempts < 28) {
        bool falls = !model->bridge[tile] || !model->bridge[tile + 1] || random_below(3) == 0;
        return "DUR"[is(model, "fell") ? 2 : (model->bridge[tile] == 'U') != falls];
    }
    if (random_below(4) == 0 || is(model, "won") || is(model, "quit"))
        return "UDRQ"[random_below(4)];
    if (is(model, "fell"))
        return "RRQ"[random_below(3)];
    return model->bridge[strlen(model->moves)];
}

static void send_turn(Model *model) {
    static const int offsets[] = {0, 0, 0, 0, -1, -1, -2, 1, INT32_MIN};
    char action = likely_action(model);
    int version = model->version + offsets[random_below(9)];
    const char *code = verdict(model, action, version);
    Reply reply = act(model->path, action, version);
    if (code && *code) {
        assert_problem(reply, 409, code);
        compare(model, cJSON_GetObjectItem(reply.json, "game"));
        return;
    }
    assert_int_equal(reply.status, 200);
    if (code) {
        apply(model, action);
        model->body = reply.body;
    }
    compare(model, reply.json);
}

static void send_bad_request(const Model *model) {
    static const char *const rows[][3] = {
        {"moves", "{\"move\":\"u\"}", "invalid_move"},
        {"moves", "{\"move\":\"U\",\"version\":-1}", "invalid_version"},
        {"moves", "{\"move\":\"U\",\"move\":\"U\"}", "invalid_json"},
        {"moves", "{\"move\":\"D\"} x", "invalid_json"},
        {"moves?version=0", "{\"move\":\"D\"}", "unknown_member"},
        {"retry", "{\"command\":\"D\"}", "invalid_command"},
        {"retry", "{\"move\":\"R\"}", "unknown_member"},
        {"retry", "command=Q", "invalid_json"},
    };
    const char *const *row = rows[random_below(8)];
    assert_problem(post(text("%s/%s", model->path, row[0]), row[1]), 400, row[2]);
}

TEST(random_requests_agree_with_the_model_and_refusals_change_nothing) {
    Model models[4];
    int endings[2] = {0};
    int past_the_cap = 0;
    EACH(model, models)
        start(model);
    for (int request = 0; request < 6000; request++) {
        Model *model = &models[random_below(4)];
        if (random_below(5) == 0)
            send_bad_request(model);
        else
            send_turn(model);
        assert_string_equal(get(model->path).body, model->body);
        if ((is(model, "won") || is(model, "quit")) && random_below(4) == 0) {
            endings[is(model, "won")]++;
            past_the_cap += model->attempts > 25;
            start(model);
        }
    }
    assert_true(endings[0] >= 10 && endings[1] >= 10 && past_the_cap >= 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(random_requests_agree_with_the_model_and_refusals_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
