// The game routes: their replies, resending, and the commitment.
#include "http.h"

#include "common/clock.h"

#include <ctype.h>
#include <sodium.h>
#include <time.h>
#include <unistd.h>

static time_t expiry_of(Reply reply) {
    struct tm parts = {0};
    assert_string_equal(strptime(string(reply.json, "expires_at"), "%FT%TZ", &parts), "");
    return timegm(&parts);
}

TEST(a_new_game_is_a_201_with_its_location) {
    time_t before = clock_now();
    Reply reply = post("/games", "{\"size\": 3}");
    const char *id = string(reply.json, "id");
    assert_int_equal(reply.status, 201);
    assert_string_equal(header(reply, "Location"), text("/games/%s", id));
    assert_string_equal(header(reply, "Content-Type"), "application/json");
    assert_string_equal(header(reply, "Cache-Control"), "no-store");
    assert_string_equal(
        reply.body,
        text("{\"id\":\"%s\",\"size\":3,\"status\":\"playing\",\"success\":false,\"attempts\":1,"
             "\"map\":[\"[  ]\",\"[  ]\"],\"steps\":[],\"version\":0,\"commitment\":\"%s\","
             "\"expires_at\":\"%s\",\"falls\":[]}\n",
             id, string(reply.json, "commitment"), string(reply.json, "expires_at")));
    assert_in_range(expiry_of(reply), before + 86400, clock_now() + 86400);
    assert_string_equal(get(header(reply, "Location")).body, reply.body);
    assert_string_not_equal(string(post("/games", "{\"size\": 3}").json, "id"), id);
}

TEST(a_fall_is_a_200) {
    Reply reply = play(new_game("UDD"), "UU");
    assert_contains(
        reply.body,
        "\"status\":\"fell\",\"success\":false,\"attempts\":1,"
        "\"map\":[\"[ O | X ]\",\"[   |   ]\"],\"steps\":[{\"move\":\"U\",\"safe\":true},"
        "{\"move\":\"U\",\"safe\":false}],\"version\":2,");
    assert_string_equal(printed(reply.json, "preset"), "true");
}

TEST(no_body_or_no_command_means_retry) {
    const char *bodies[] = {
        NULL, "", " \r\n", "{}", "null", " null\n", "{\"command\":null}", "{\"version\":1}"};
    EACH(body, bodies) {
        const char *game = new_game("UUU");
        play(game, "D");
        Reply reply = call(action_path(game, 'R'), .method = "POST", .body = *body);
        assert_int_equal(number(reply.json, "attempts"), 2);
    }
}

TEST(a_wrong_state_is_a_409_with_the_game) {
    const struct {
        const char *played, *refused, *code;
    } rows[] = {
        {"", "RQ", "not_fallen"},
        {"D", "UD", "retry_required"},
        {"UUU", "UDRQ", "game_over"},
        {"DQ", "UDRQ", "game_over"},
    };
    EACH(row, rows) {
        const char *game = new_game("UUU");
        Reply before = play(game, row->played);
        for (const char *action = row->refused; *action; action++) {
            Reply reply = act(game, *action, NO_VERSION);
            assert_problem(reply, 409, row->code);
            assert_string_equal(text("%s\n", printed(reply.json, "game")), before.body);
        }
    }
}

TEST(resending_any_action_is_a_200_and_changes_nothing) {
    const char *plays[] = {"DRUUU", "UDQ"}; // a fall, R, safe moves, a win and Q
    EACH(played, plays) {
        const char *actions = *played;
        const char *game = new_game("UUU");
        for (int version = 0; actions[version]; version++) {
            Reply first = act(game, actions[version], version);
            Reply again = act(game, actions[version], version);
            assert_int_equal(number(first.json, "version"), version + 1);
            assert_int_equal(again.status, 200);
            assert_string_equal(again.body, first.body);
        }
    }
}

TEST(any_other_version_is_stale_whatever_the_state) {
    const char *game = new_game("UUU");
    play(game, "UU");
    assert_problem(act(game, 'D', 1), 409, "stale_version");
    assert_problem(act(game, 'R', 1), 409, "stale_version");
    assert_problem(act(game, 'U', 0), 409, "stale_version");
    assert_problem(act(game, 'U', 3), 409, "stale_version");
    assert_problem(act(game, 'U', INT32_MAX), 409, "stale_version");
    assert_int_equal(number(get(game).json, "version"), 2);
}

TEST(the_longest_reply_is_whole) {
    const char *game = new_game(repeated("U", 20));
    play(game, text("%sDQ", repeated("U", 19)));
    Reply reply = call(action_path(game, 'U'), .body = action_body('U', 0),
                       .headers = {"Accept-Language: ko"});
    assert_problem(reply, 409, "stale_version");
    assert_contains(reply.body, "\"salt\"");
}

TEST(the_reveal_comes_at_the_end_and_matches_the_commitment) {
    Reply reply = post("/games", "{\"size\":20}");
    const char *game = header(reply, "Location");
    const char *commitment = string(reply.json, "commitment");
    char sides[21] = "UUUUUUUUUUUUUUUUUUUU";
    while (strcmp(string(reply.json, "status"), "won") != 0) {
        int stepped = cJSON_GetArraySize(cJSON_GetObjectItem(reply.json, "steps"));
        bool fell = strcmp(string(reply.json, "status"), "fell") == 0;
        assert_string_equal(printed(reply.json, "reveal"), "");
        if (fell) {
            sides[stepped - 1] = 'D';
            reply = act(game, 'R', NO_VERSION);
        } else {
            reply = act(game, sides[stepped], NO_VERSION);
        }
        assert_in_range(number(reply.json, "attempts"), 1, 21);
    }
    const cJSON *reveal = cJSON_GetObjectItem(reply.json, "reveal");
    const char *proof = text("%s:%s", string(reveal, "salt"), sides);
    uint8_t hash[crypto_hash_sha256_BYTES];
    char hex[2 * sizeof hash + 1];
    crypto_hash_sha256(hash, (const uint8_t *)proof, strlen(proof));
    sodium_bin2hex(hex, sizeof hex, hash, sizeof hash);
    assert_string_equal(hex, commitment);
    assert_string_equal(string(reveal, "bridge"), sides);
    assert_string_equal(string(reply.json, "commitment"), commitment);
}

TEST(a_delete_is_a_204_and_then_a_404) {
    const char *game = new_game("UUU");
    Reply reply = call(game, .method = "DELETE");
    assert_int_equal(reply.status, 204);
    assert_string_equal(reply.body, "");
    assert_problem(call(game, .method = "DELETE"), 404, "game_not_found");
    assert_problem(get(game), 404, "game_not_found");
    assert_problem(act(game, 'U', 0), 404, "game_not_found");
}

TEST(an_id_may_be_upper_case_but_not_malformed) {
    const char *game = new_game("UUU");
    char *upper = text("%s", game);
    for (char *at = upper + strlen("/games/"); *at; at++)
        *at = (char)toupper(*at);
    assert_string_equal(get(upper).body, get(game).body);
    const char *one_short = keep(strndup(game, strlen(game) - 1));
    const char *wrong[] = {one_short,
                           text("%sg", one_short),
                           text("%s0", game),
                           text("%s%%00", game),
                           "/games/%25s",
                           "/games/..",
                           text("%s%%2Fmoves", game)};
    EACH(path, wrong)
        assert_problem(get(*path), 404, "game_not_found");
}

TEST(a_game_expires_though_it_is_read) {
    start_server("--ttl 2");
    const char *game = new_game("UUU");
    time_t expiry = expiry_of(get(game));
    while (clock_now() < expiry) {
        get(game);
        usleep(100000);
    }
    assert_problem(get(game), 404, "game_not_found");
}

TEST(a_preset_needs_its_option) {
    start_server("--allow-preset=false");
    assert_problem(post("/games", "{\"bridge\":\"UUU\",\"size\":3}"), 400, "preset_disabled");
    assert_int_equal(post("/games", "{\"bridge\":null,\"size\":3}").status, 201);
}

TEST(a_full_server_refuses_new_games_and_serves_live_ones) {
    start_server("--max-games 1");
    const char *game = new_game("UUU");
    Reply reply = post("/games", "{\"size\":3}");
    assert_problem(reply, 503, "server_full");
    assert_string_equal(header(reply, "Retry-After"), "30");
    assert_string_equal(string(play(game, "UUU").json, "status"), "won");
    assert_int_equal(get("/readyz").status, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_new_game_is_a_201_with_its_location),
        SERVER_TEST(a_fall_is_a_200),
        SERVER_TEST(no_body_or_no_command_means_retry),
        SERVER_TEST(a_wrong_state_is_a_409_with_the_game),
        SERVER_TEST(resending_any_action_is_a_200_and_changes_nothing),
        SERVER_TEST(any_other_version_is_stale_whatever_the_state),
        SERVER_TEST(the_longest_reply_is_whole),
        SERVER_TEST(the_reveal_comes_at_the_end_and_matches_the_commitment),
        SERVER_TEST(a_delete_is_a_204_and_then_a_404),
        SERVER_TEST(an_id_may_be_upper_case_but_not_malformed),
        OWN_SERVER_TEST(a_game_expires_though_it_is_read),
        OWN_SERVER_TEST(a_preset_needs_its_option),
        OWN_SERVER_TEST(a_full_server_refuses_new_games_and_serves_live_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
