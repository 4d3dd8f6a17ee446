// Plays the games in a file through HTTP and through the console: cases_test FILE.
//
// A line is one game: `bridge`, `inputs` (the actions), `maps` (the two rows after each move),
// `final_map`, `success` and `attempts`.
#include "http.h"

static const char *path;

static void for_each_game(void (*check)(const cJSON *game)) {
    FILE *file = fopen(path, "r");
    char *line = NULL;
    size_t capacity = 0;
    int games = 0;
    assert_non_null(file);
    while (getline(&line, &capacity, file) > 0) {
        check(parsed(line));
        games++;
    }
    free(line);
    fclose(file);
    assert_int_not_equal(games, 0);
    print_message("%d games\n", games);
}

static const char *rows(const cJSON *map) {
    assert_int_equal(cJSON_GetArraySize(map), 2);
    return text("%s\n%s\n", map->child->valuestring, map->child->next->valuestring);
}

static void check_http(const cJSON *game) {
    const char *created = new_game(string(game, "bridge"));
    const cJSON *map = cJSON_GetObjectItem(game, "maps")->child;
    const cJSON *input;
    cJSON_ArrayForEach(input, cJSON_GetObjectItem(game, "inputs")) {
        Reply reply = play(created, input->valuestring);
        if (strchr("UD", *input->valuestring)) {
            assert_string_equal(rows(cJSON_GetObjectItem(reply.json, "map")), rows(map));
            map = map->next;
        }
    }
    const cJSON *end = get(created).json;
    assert_null(map);
    assert_string_equal(printed(end, "map"), printed(game, "final_map"));
    assert_string_equal(printed(end, "success"), printed(game, "success"));
    assert_int_equal(number(end, "attempts"), number(game, "attempts"));
}

static void check_console(const cJSON *game) {
    const char *typed = text("%zu\n", strlen(string(game, "bridge")));
    const char *expected = "다리 건너기 게임을 시작합니다.\n\n다리의 길이를 입력해주세요.\n\n";
    const cJSON *map = cJSON_GetObjectItem(game, "maps")->child;
    const cJSON *input;
    cJSON_ArrayForEach(input, cJSON_GetObjectItem(game, "inputs")) {
        typed = text("%s%s\n", typed, input->valuestring);
        if (strchr("UD", *input->valuestring)) {
            expected =
                text("%s이동할 칸을 선택해주세요. (위: U, 아래: D)\n%s\n", expected, rows(map));
            map = map->next;
        } else {
            expected = text("%s게임을 다시 시도할지 여부를 입력해주세요. (재시도: R, 종료: Q)\n",
                            expected);
        }
    }
    Finished finished = run(text("\"$GAME\" play --bridge %s", string(game, "bridge")), typed);
    assert_int_equal(finished.status, 0);
    assert_string_equal(finished.out,
                        text("%s최종 게임 결과\n%s\n게임 성공 여부: %s\n총 시도한 횟수: %d\n",
                             expected, rows(cJSON_GetObjectItem(game, "final_map")),
                             cJSON_IsTrue(cJSON_GetObjectItem(game, "success")) ? "성공" : "실패",
                             number(game, "attempts")));
}

TEST(every_game_agrees_through_http) {
    for_each_game(check_http);
}

TEST(every_game_agrees_through_the_console) {
    for_each_game(check_console);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(every_game_agrees_through_http),
        cmocka_unit_test(every_game_agrees_through_the_console),
    };
    path = count == 2 ? arguments[1] : "tests/data/games.jsonl";
    return cmocka_run_group_tests(tests, NULL, NULL);
}
