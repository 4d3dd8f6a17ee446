#include "process.h"

#include "console/console.h"

#define WELCOME "다리 건너기 게임을 시작합니다.\n\n"
#define SIZE "다리의 길이를 입력해주세요.\n"
#define MOVE "이동할 칸을 선택해주세요. (위: U, 아래: D)\n"
#define AGAIN "게임을 다시 시도할지 여부를 입력해주세요. (재시도: R, 종료: Q)\n"
#define START WELCOME SIZE "\n"
#define FALL MOVE "[   ]\n[ X ]\n\n" AGAIN
#define RESULT(map, word, attempts)                                                                \
    "최종 게임 결과\n" map "\n게임 성공 여부: " word "\n총 시도한 횟수: " #attempts "\n"
#define GAVE_UP(attempts) RESULT("[   ]\n[ X ]\n", "실패", attempts)
#define BAD_SIZE "[ERROR] 다리 길이는 3부터 20 사이의 숫자여야 합니다.\n"
#define BAD_MOVE "[ERROR] 이동할 칸은 U(위) 또는 D(아래)여야 합니다.\n"
#define BAD_COMMAND "[ERROR] 명령은 R(재시도) 또는 Q(종료)여야 합니다.\n"

static const char *transcript(const char *flags, const char *input) {
    Finished finished = run(text("\"$GAME\" play %s", flags), input);
    assert_string_equal(finished.err, "");
    assert_int_equal(finished.status, 0);
    return finished.out;
}

static const char *on_uuu(const char *input) {
    return transcript("--bridge UUU", input);
}

TEST(a_fall_and_a_quit_print_exactly_this) {
    assert_string_equal(transcript("--bridge UDD", "3\nU\nU\nQ\n"),
                        START MOVE "[ O ]\n[   ]\n\n" MOVE "[ O | X ]\n[   |   ]\n\n" AGAIN RESULT(
                            "[ O | X ]\n[   |   ]\n", "실패", 1));
}

TEST(a_crossing_after_a_retry_prints_exactly_this) {
    const char *across = "[ O | O | O ]\n[   |   |   ]\n";
    assert_string_equal(on_uuu("3\nD\nR\nU\nU\nU\n"),
                        text(START FALL MOVE "[ O ]\n[   ]\n\n" MOVE "[ O | O ]\n[   |   ]\n\n" MOVE
                                             "%s\n" RESULT("%s", "성공", 2),
                             across, across));
}

TEST(a_second_fall_asks_again) {
    assert_string_equal(on_uuu("3\nD\nR\nD\nQ\n"), START FALL FALL GAVE_UP(2));
}

TEST(any_number_of_bad_lines_take_no_step) {
    assert_string_equal(on_uuu("3\nx\n\nUD\nD\nx\nx\nQ\n"),
                        START MOVE BAD_MOVE MOVE BAD_MOVE MOVE BAD_MOVE FALL BAD_COMMAND AGAIN
                            BAD_COMMAND AGAIN GAVE_UP(1));
}

TEST(a_bad_size_gets_its_error_and_the_same_prompt) {
    const char *sizes[] = {"",   "2",   "21",  "99999999999", "4294967299", "+3",
                           "-3", "3.0", "3 3", "３",          "a",          repeated("9", 1024)};
    EACH(size, sizes)
        assert_string_equal(on_uuu(text("%s\n3\nD\nQ\n", *size)),
                            WELCOME SIZE BAD_SIZE SIZE "\n" FALL GAVE_UP(1));
}

TEST(a_line_that_is_too_long_is_one_error_and_the_same_prompt) {
    const size_t lengths[] = {1024, 1 << 20};
    EACH(length, lengths)
        assert_string_equal(on_uuu(text("3\nD%s\nD\nQ\n", repeated(" ", *length))), START MOVE
                            "[ERROR] 한 줄은 1024바이트 이하여야 합니다.\n" FALL GAVE_UP(1));
}

TEST(output_that_cannot_be_written_exits_1) {
    const char *commands[] = {
        "\"$GAME\" play --bridge UUU >/dev/full", "\"$GAME\" play --bridge UUU >&-",
        "sh -c 'yes | \"$GAME\" play >/dev/full'", "\"$GAME\" --help >/dev/full"};
    EACH(command, commands) {
        Finished finished = run(*command, "3\nU\nU\nU\n");
        assert_int_equal(finished.status, 1);
        assert_contains(finished.err, "[ERROR] cannot write to standard output\n");
    }
}

TEST(a_nul_does_not_hide_the_rest_of_a_line) {
    static const char input[] = "3\nU\0D\nD\nQ\n";
    Process process = process_start("\"$GAME\" play --bridge UUU", input, sizeof input - 1);
    assert_string_equal(process_wait(process).out, START MOVE BAD_MOVE FALL GAVE_UP(1));
}

TEST(line_ends_a_byte_order_mark_and_spaces_are_ignored) {
    assert_string_equal(on_uuu("\xEF\xBB\xBF 03\r\n\tD \r\nQ"), START FALL GAVE_UP(1));
}

TEST(lower_case_is_refused_by_name) {
    const char *out = transcript("--bridge UUU --lang en", "3\nu\nD\nq\nQ\n");
    assert_contains(out, "[ERROR] The move must be in upper case");
    assert_contains(out, "[ERROR] The command must be in upper case");
    assert_contains(out, "Final result\n[   ]\n[ X ]\n\nOutcome: failure\nTotal attempts: 1\n");
}

TEST(the_length_must_agree_with_a_preset) {
    assert_contains(on_uuu("4\n3\nD\nQ\n"),
                    SIZE "[ERROR] 다리 길이가 미리 지정한 다리와 맞지 않습니다.\n" SIZE);
}

TEST(input_that_ends_early_is_an_error) {
    const char *inputs[] = {"", "3\n", "3\nU", "3\nD\n", "3\nD\nR\n"};
    EACH(input, inputs) {
        Finished finished = run("\"$GAME\" play --bridge UUU --lang en", *input);
        assert_int_equal(finished.status, 1);
        assert_string_equal(strstr(finished.out, "[ERROR]"),
                            "[ERROR] The input ended before the game did.\n");
    }
}

TEST(each_game_has_a_bridge_of_its_own) {
    const char *input = text("20\n%s", repeated("U\nQ\n", 20));
    const char *first = transcript("", input);
    int games = 1;
    while (games < 64 && strcmp(transcript("", input), first) == 0)
        games++;
    assert_int_not_equal(games, 64);
}

static int count_draw(void *context) {
    int *drawn = context;
    *drawn += 1;
    return 1;
}

TEST(numbers_are_drawn_once_for_the_size_accepted) {
    int drawn = 0;
    char input[] = "21\n3\nD\nR\nU\nU\nU\n";
    Console console = {.in = fmemopen(input, strlen(input), "r"),
                       .out = fopen("/dev/null", "w"),
                       .generator = {count_draw, &drawn}};
    assert_true(console_play(&console));
    assert_int_equal(drawn, 3);
    fclose(console.in);
    fclose(console.out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fall_and_a_quit_print_exactly_this),
        cmocka_unit_test(a_crossing_after_a_retry_prints_exactly_this),
        cmocka_unit_test(a_second_fall_asks_again),
        cmocka_unit_test(any_number_of_bad_lines_take_no_step),
        cmocka_unit_test(a_bad_size_gets_its_error_and_the_same_prompt),
        cmocka_unit_test(a_line_that_is_too_long_is_one_error_and_the_same_prompt),
        cmocka_unit_test(output_that_cannot_be_written_exits_1),
        cmocka_unit_test(a_nul_does_not_hide_the_rest_of_a_line),
        cmocka_unit_test(line_ends_a_byte_order_mark_and_spaces_are_ignored),
        cmocka_unit_test(lower_case_is_refused_by_name),
        cmocka_unit_test(the_length_must_agree_with_a_preset),
        cmocka_unit_test(input_that_ends_early_is_an_error),
        cmocka_unit_test(each_game_has_a_bridge_of_its_own),
        cmocka_unit_test(numbers_are_drawn_once_for_the_size_accepted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
