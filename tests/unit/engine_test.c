#include "test.h"

#include "bridge/game.h"

typedef struct {
    const int *numbers;
    int drawn;
} Script;

static int next_number(void *context) {
    Script *script = context;
    int number = script->numbers[script->drawn];
    script->drawn++;
    return number;
}

static BridgeResult make(Bridge *bridge, int size, Script *script) {
    return bridge_make(bridge, size, (BridgeNumberGenerator){next_number, script});
}

static const char *written(Bridge bridge) {
    char sides[BRIDGE_TEXT_SIZE];
    bridge_format(bridge, sides);
    return text("%s", sides);
}

static BridgeGame after(const char *sides, const char *actions) {
    Bridge bridge;
    assert_int_equal(bridge_parse(&bridge, sides), BRIDGE_OK);
    BridgeGame game = bridge_game_start(bridge);
    for (const char *action = actions; *action; action++)
        assert_int_equal(bridge_game_act(&game, *action), BRIDGE_OK);
    return game;
}

static const char *summary(BridgeGame game) {
    char upper[BRIDGE_ROW_SIZE];
    char lower[BRIDGE_ROW_SIZE];
    bridge_game_row(&game, 'U', upper);
    bridge_game_row(&game, 'D', lower);
    const char *statuses[] = {"playing", "fell", "won", "quit"};
    return text("%s %u %s%s", statuses[game.status], game.attempts, upper, lower);
}

TEST(one_is_up_and_zero_is_down_first_number_first) {
    Bridge bridge;
    Script script = {(const int[]){1, 0, 0, 1, 1}, 0};
    assert_int_equal(make(&bridge, 4, &script), BRIDGE_OK);
    assert_string_equal(written(bridge), "UDDU");
    assert_int_equal(script.drawn, 4);
}

TEST(any_other_number_is_an_error_and_makes_no_bridge) {
    const int numbers[] = {2, -1, 256};
    EACH(wrong, numbers) {
        Bridge bridge = {0};
        Script script = {(const int[]){1, 1, *wrong}, 0};
        assert_int_equal(make(&bridge, 3, &script), BRIDGE_ILLEGAL_ARGUMENT);
        assert_string_equal(written(bridge), "");
    }
}

TEST(a_refused_size_draws_no_number) {
    const int sizes[] = {INT32_MIN, -3, 0, 2, 21, 259, INT32_MAX};
    Bridge bridge;
    Script script = {(const int[]){1, 0, 0}, 0};
    EACH(size, sizes)
        assert_int_equal(make(&bridge, *size, &script), BRIDGE_ILLEGAL_ARGUMENT);
    assert_int_equal(script.drawn, 0);
}

TEST(a_written_bridge_is_three_to_twenty_sides) {
    const char *wrong[] = {"", "UD", "udd", "UDX", "UDD ", repeated("U", 21), repeated("U", 259)};
    Bridge bridge;
    EACH(sides, wrong)
        assert_int_equal(bridge_parse(&bridge, *sides), BRIDGE_ILLEGAL_ARGUMENT);
    assert_int_equal(bridge_parse(&bridge, repeated("DU", 10)), BRIDGE_OK);
    assert_string_equal(written(bridge), repeated("DU", 10));
}

TEST(a_new_game_has_an_empty_map) {
    assert_string_equal(summary(after("UUU", "")), "playing 1 [  ][  ]");
}

TEST(the_x_is_on_the_side_chosen) {
    assert_string_equal(summary(after("UUU", "D")), "fell 1 [   ][ X ]");
    assert_string_equal(summary(after("UDD", "UDU")), "fell 1 [ O |   | X ][   | O |   ]");
}

TEST(a_fall_on_the_last_tile_is_no_win) {
    assert_string_equal(summary(after("UUU", "UUDQ")), "quit 1 [ O | O |   ][   |   | X ]");
}

TEST(retry_starts_over_with_a_clean_map) {
    assert_string_equal(summary(after("UUU", "UDR")), "playing 2 [  ][  ]");
    assert_string_equal(summary(after("UUU", "UDRU")), "playing 2 [ O ][   ]");
}

TEST(retry_keeps_the_bridge) {
    assert_string_equal(summary(after("UUU", "DRD")), "fell 2 [   ][ X ]");
    assert_string_equal(written(after("UDDUD", "DRUUR").bridge), "UDDUD");
}

TEST(quit_keeps_the_map_and_is_no_attempt) {
    assert_string_equal(summary(after("UUU", "DQ")), "quit 1 [   ][ X ]");
}

TEST(a_crossing_after_a_retry_is_a_win) {
    assert_string_equal(summary(after("UUU", "DRUUU")), "won 2 [ O | O | O ][   |   |   ]");
}

TEST(the_longest_map_fits) {
    assert_string_equal(summary(after(repeated("U", 20), repeated("U", 20))),
                        text("won 1 [%s O ][%s   ]", repeated(" O |", 19), repeated("   |", 19)));
}

TEST(a_bad_argument_and_a_wrong_state_differ_and_change_nothing) {
    const struct {
        const char *actions, *allowed;
    } states[] = {{"", "UD"}, {"U", "UD"}, {"D", "RQ"}, {"UUU", ""}, {"DQ", ""}};
    EACH(row, states)
        for (int action = 1; action < 256; action++) {
            BridgeGame game = after("UUU", row->actions);
            BridgeResult result = bridge_game_act(&game, (char)action);
            if (strchr(row->allowed, action)) {
                assert_int_equal(result, BRIDGE_OK);
                assert_int_equal(bridge_game_last_action(&game), action);
                continue;
            }
            assert_int_equal(result, strchr("UDRQ", action) ? BRIDGE_ILLEGAL_STATE
                                                            : BRIDGE_ILLEGAL_ARGUMENT);
            assert_string_equal(summary(game), summary(after("UUU", row->actions)));
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_is_up_and_zero_is_down_first_number_first),
        cmocka_unit_test(any_other_number_is_an_error_and_makes_no_bridge),
        cmocka_unit_test(a_refused_size_draws_no_number),
        cmocka_unit_test(a_written_bridge_is_three_to_twenty_sides),
        cmocka_unit_test(a_new_game_has_an_empty_map),
        cmocka_unit_test(the_x_is_on_the_side_chosen),
        cmocka_unit_test(a_fall_on_the_last_tile_is_no_win),
        cmocka_unit_test(retry_starts_over_with_a_clean_map),
        cmocka_unit_test(retry_keeps_the_bridge),
        cmocka_unit_test(quit_keeps_the_map_and_is_no_attempt),
        cmocka_unit_test(a_crossing_after_a_retry_is_a_win),
        cmocka_unit_test(the_longest_map_fits),
        cmocka_unit_test(a_bad_argument_and_a_wrong_state_differ_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
