// Random requests, good and bad, against a plain model of the rules that shares nothing with the
// engine: it keeps the moves made, where the engine keeps a count.
#include "http.h"

enum { LISTED_FALLS = 24 };

typedef struct {
    const char *path;
    char bridge[21];
    char moves[21]; // These are the moves of the present attempt.
    const char *status;
    int attempts;
    int version;
    char last_action;
    const char *falls; // The tiles of the listed falls, with commas between them.
    bool is_stubborn;  // The player falls and retries until well past the listed falls.
    const char *body;  // The last reply that showed the game.
} Model;

static bool is(const Model *model, const char *status) {
    return strcmp(model->status, status) == 0;
}

static bool is_over(const Model *model) {
    return is(model, "won") || is(model, "quit");
}

static bool one_time_in(unsigned times) {
    return random_below(times) == 0;
}

static void start(Model *model) {
    *model = (Model){.status = "playing", .attempts = 1, .falls = ""};
    model->is_stubborn = one_time_in(12);
    unsigned size = 3 + random_below(18);
    for (unsigned tile = 0; tile < size; tile++)
        model->bridge[tile] = random_letter("UD");
    model->path = new_game(model->bridge);
    model->body = get(model->path).body;
}

static const char *joined(const char *list, const char *separator, const char *item) {
    if (list[0] == '\0')
        return item;
    return text("%s%s%s", list, separator, item);
}

static void apply_move(Model *model, char move) {
    size_t tile = strlen(model->moves);
    model->moves[tile] = move;
    if (strcmp(model->moves, model->bridge) == 0) {
        model->status = "won";
    } else if (move != model->bridge[tile]) {
        model->status = "fell";
        if (model->attempts <= LISTED_FALLS)
            model->falls = joined(model->falls, ",", text("%zu", tile + 1));
    }
}

static void apply(Model *model, char action) {
    if (action == 'Q') {
        model->status = "quit";
    } else if (action == 'R') {
        model->status = "playing";
        model->attempts++;
        memset(model->moves, 0, sizeof model->moves);
    } else {
        apply_move(model, action);
    }
    model->version++;
    model->last_action = action;
}

static bool is_resend(const Model *model, char action, int version) {
    return version != NO_VERSION && version == model->version - 1 && action == model->last_action;
}

// Returns the error code for a turn that is not a resend, or NULL if the turn is allowed.
static const char *refusal(const Model *model, char action, int version) {
    if (version != NO_VERSION && version != model->version)
        return "stale_version";
    if (is_over(model))
        return "game_over";
    bool is_move = action == 'U' || action == 'D';
    if (is_move && is(model, "fell"))
        return "retry_required";
    if (!is_move && !is(model, "fell"))
        return "not_fallen";
    return NULL;
}

static const char *expected_row(const Model *model, char side) {
    const char *cells = "";
    for (size_t tile = 0; tile < strlen(model->moves); tile++) {
        const char *cell = " ";
        if (model->moves[tile] == side)
            cell = model->bridge[tile] == side ? "O" : "X";
        cells = joined(cells, " | ", cell);
    }
    return text("[ %s ]", cells);
}

static const char *expected_steps(const Model *model) {
    const char *steps = "";
    for (size_t tile = 0; tile < strlen(model->moves); tile++) {
        char move = model->moves[tile];
        const char *safe = move == model->bridge[tile] ? "true" : "false";
        steps = joined(steps, ",", text("{\"move\":\"%c\",\"safe\":%s}", move, safe));
    }
    return text("[%s]", steps);
}

static void compare(const Model *model, const cJSON *game) {
    const char *map = text("[\"%s\",\"%s\"]", expected_row(model, 'U'), expected_row(model, 'D'));
    assert_string_equal(printed(game, "map"), map);
    assert_string_equal(printed(game, "steps"), expected_steps(model));
    assert_string_equal(printed(game, "falls"), text("[%s]", model->falls));
    assert_string_equal(string(game, "status"), model->status);
    assert_string_equal(printed(game, "success"), is(model, "won") ? "true" : "false");
    assert_int_equal(number(game, "attempts"), model->attempts);
    assert_int_equal(number(game, "version"), model->version);
    const char *revealed = string(cJSON_GetObjectItem(game, "reveal"), "bridge");
    assert_string_equal(revealed, is_over(model) ? model->bridge : "");
}

// This player never lets the game end.
static char stubborn_action(const Model *model) {
    if (is(model, "fell"))
        return 'R';
    size_t tile = strlen(model->moves);
    char safe_side = model->bridge[tile];
    char other_side = safe_side == 'U' ? 'D' : 'U';
    bool is_last_tile = tile + 1 == strlen(model->bridge);
    if (is_last_tile || one_time_in(3))
        return other_side;
    return safe_side;
}

static char choose_action(const Model *model) {
    if (model->is_stubborn && model->attempts < LISTED_FALLS + 4)
        return stubborn_action(model);
    if (one_time_in(4) || is_over(model))
        return random_letter("UDRQ");
    if (is(model, "fell"))
        return random_letter("RRQ");
    size_t tile = strlen(model->moves);
    return model->bridge[tile];
}

static int choose_version(const Model *model) {
    int now = model->version;
    const int choices[] = {now, now, now, now, now - 1, now - 1, now - 2, now + 1, NO_VERSION};
    int version = choices[random_below(COUNT_OF(choices))];
    return version < 0 ? NO_VERSION : version;
}

static void send_turn(Model *model) {
    char action = choose_action(model);
    int version = choose_version(model);
    Reply reply = act(model->path, action, version);
    const char *code = refusal(model, action, version);
    if (is_resend(model, action, version)) {
        assert_int_equal(reply.status, 200);
        compare(model, reply.json);
    } else if (code) {
        assert_problem(reply, 409, code);
        compare(model, cJSON_GetObjectItem(reply.json, "game"));
    } else {
        assert_int_equal(reply.status, 200);
        apply(model, action);
        model->body = reply.body;
        compare(model, reply.json);
    }
}

static void send_bad_request(const Model *model) {
    static const struct {
        const char *route, *body, *code;
    } rows[] = {
        {"moves", "{\"move\":\"u\"}", "invalid_move"},
        {"moves", "{\"move\":\"U\",\"version\":-1}", "invalid_version"},
        {"moves", "{\"move\":\"U\",\"move\":\"U\"}", "invalid_json"},
        {"moves", "{\"move\":\"D\"} x", "invalid_json"},
        {"moves?version=0", "{\"move\":\"D\"}", "unknown_member"},
        {"retry", "{\"command\":\"D\"}", "invalid_command"},
        {"retry", "{\"move\":\"R\"}", "unknown_member"},
        {"retry", "command:Q", "invalid_json"},
        {"retry", "command=Q&command=Q", "invalid_json"},
    };
    unsigned chosen = random_below(COUNT_OF(rows));
    Reply reply = post(text("%s/%s", model->path, rows[chosen].route), rows[chosen].body);
    assert_problem(reply, 400, rows[chosen].code);
}

TEST(random_requests_agree_with_the_model_and_refusals_change_nothing) {
    Model models[4];
    int wins = 0;
    int quits = 0;
    int games_with_unlisted_falls = 0;
    EACH(model, models)
        start(model);
    for (int request = 0; request < 6000; request++) {
        Model *model = &models[random_below(COUNT_OF(models))];
        if (one_time_in(5))
            send_bad_request(model);
        else
            send_turn(model);
        assert_string_equal(get(model->path).body, model->body);

        // A game that is over gets a few more requests before a new one takes its place.
        if (!is_over(model) || !one_time_in(4))
            continue;
        if (is(model, "won"))
            wins++;
        else
            quits++;
        if (model->attempts > LISTED_FALLS + 1)
            games_with_unlisted_falls++;
        start(model);
    }
    assert_true(wins >= 10);
    assert_true(quits >= 10);
    assert_true(games_with_unlisted_falls >= 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(random_requests_agree_with_the_model_and_refusals_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
