// Replies in plain text, for a person who plays with curl alone.
#include "http.h"

#define TEXT "Accept: text/plain"
#define HOST "Host: localhost:8080"
#define CURL "curl -H Accept:text/plain http://localhost:8080"
#define TEXT_TYPE "text/plain; charset=utf-8"

static Reply in_text(const char *path, const char *form) {
    Reply reply = call(path, .body = form, .headers = {TEXT, HOST});
    assert_string_equal(header(reply, "Content-Type"), TEXT_TYPE);
    return reply;
}

TEST(a_move_shows_the_map_and_the_two_lines_to_paste) {
    const char *moves = action_path(new_game("UUU"), 'U');
    assert_string_equal(in_text(moves, "move=U").body,
                        text("[ O ]\n[   ]\n\nChoose where to step. (up: U, down: D)\n" CURL
                             "%s -d move=U\n" CURL "%s -d move=D\n",
                             moves, moves));
}

TEST(a_fall_offers_retry_and_then_quit) {
    const char *game = new_game("UUU");
    const char *retry = action_path(game, 'R');
    assert_string_equal(in_text(action_path(game, 'D'), "move=D").body,
                        text("[   ]\n[ X ]\n\nDo you want to try again? (retry: R, quit: Q)\n" CURL
                             "%s -d command=R\n" CURL "%s -d command=Q\n",
                             retry, retry));
}

TEST(the_lines_keep_the_language) {
    const char *moves = action_path(new_game("UUU"), 'U');
    Reply reply = call(moves, .body = "move=U", .headers = {TEXT, HOST, "Accept-Language: ko-KR"});
    assert_contains(reply.body, text("(위: U, 아래: D)\ncurl -H Accept:text/plain "
                                     "-H Accept-Language:ko http://localhost:8080%s -d move=U\n",
                                     moves));
}

TEST(the_first_reply_has_the_commitment_and_the_last_has_a_line_that_prints_it) {
    Reply created = in_text("/games", "bridge=UDD");
    const char *game = header(created, "Location");
    const char *commitment = string(get(game).json, "commitment");
    assert_int_equal(created.status, 201);
    assert_contains(created.body, text("\n%s\n", commitment));
    assert_null(strstr(created.body, "UDD"));
    play(game, "UD");
    const char *last = in_text(action_path(game, 'D'), "move=D").body;
    const char *check = strstr(last, "printf ");
    assert_non_null(check);
    assert_string_equal(run(check, "").out, text("%s  -\n", commitment));
    assert_null(strstr(last, "curl"));
}

TEST(the_final_result_is_the_consoles_byte_for_byte) {
    const struct {
        const char *language, *actions, *input, *heading;
    } rows[] = {
        {"en", "UURUDD", "3\nU\nU\nR\nU\nD\nD\n", "Final result"},
        {"ko", "UURUDD", "3\nU\nU\nR\nU\nD\nD\n", "최종 게임 결과"},
        {"en", "UUQ", "3\nU\nU\nQ\n", "Final result"},
        {"ko", "UUQ", "3\nU\nU\nQ\n", "최종 게임 결과"},
    };
    EACH(row, rows) {
        const char *command = text("\"$GAME\" play --bridge UDD --lang %s", row->language);
        const char *result = strstr(run(command, row->input).out, row->heading);
        const char *game = new_game("UDD");
        play(game, row->actions);
        Reply reply = call(game, .headers = {TEXT, text("Accept-Language: %s", row->language)});
        assert_non_null(result);
        assert_string_equal(text("%.*s", (int)strlen(result), reply.body), result);
    }
}

TEST(a_watcher_gets_the_map_and_nothing_to_play_with) {
    const char *game = new_game("UUU");
    const char *offer = in_text(text("%s/watch", game), "{}").body;
    const char *line = strstr(offer, CURL "/watch/");
    assert_non_null(line);
    const char *path = text_trim(text("%s", line + strlen(CURL)));
    play(game, "U");
    assert_string_equal(in_text(path, NULL).body, "[ O ]\n[   ]\n\n");
    play(game, "DQ");
    assert_string_equal(in_text(text("%s?after=1", path), NULL).body,
                        "Final result\n[ O |   ]\n[   | X ]\n\n"
                        "Outcome: failure\nTotal attempts: 1\n");
}

TEST(an_error_is_its_line_with_the_same_status) {
    const struct {
        const char *path, *body;
    } rows[] = {
        {"/games", "size=2"}, {"/games", "{"},    {"/games", NULL},
        {"/games/1", NULL},   {"/nowhere", NULL}, {"/games", repeated("x", 5000)},
    };
    EACH(row, rows) {
        Reply json = call(row->path, .body = row->body);
        Reply reply = in_text(row->path, row->body);
        assert_int_equal(reply.status, json.status);
        assert_string_equal(reply.body, text("%s\n", string(json.json, "detail")));
    }
}

TEST(a_409_also_shows_the_game_with_its_lines) {
    const char *game = new_game("UUU");
    const char *moves = action_path(game, 'U');
    play(game, "D");
    const char *detail = string(post(moves, "move=U").json, "detail");
    Reply reply = in_text(moves, "move=U");
    assert_int_equal(reply.status, 409);
    assert_string_equal(reply.body, text("%s\n\n%s", detail, in_text(game, NULL).body));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_move_shows_the_map_and_the_two_lines_to_paste),
        SERVER_TEST(a_fall_offers_retry_and_then_quit),
        SERVER_TEST(the_lines_keep_the_language),
        SERVER_TEST(the_first_reply_has_the_commitment_and_the_last_has_a_line_that_prints_it),
        SERVER_TEST(the_final_result_is_the_consoles_byte_for_byte),
        SERVER_TEST(a_watcher_gets_the_map_and_nothing_to_play_with),
        SERVER_TEST(an_error_is_its_line_with_the_same_status),
        SERVER_TEST(a_409_also_shows_the_game_with_its_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
