// Replies in plain text, for a person who plays with curl alone.
#include "http.h"

#include <unistd.h>

#define TEXT "Accept: text/plain"
#define HOST "Host: localhost:8080"
#define CURL "curl -H Accept:text/plain http://localhost:8080"
#define NEW_GAME "\nTo cross a new bridge:\n" CURL "/games -d size=5\n"
#define TEXT_TYPE "text/plain; charset=utf-8"

static Reply in_text(const char *path, const char *form) {
    Reply reply = call(path, .body = form, .headers = {TEXT, HOST});
    assert_string_equal(header(reply, "Content-Type"), TEXT_TYPE);
    return reply;
}

// Returns the rest of the first line that has `start` in it.
static const char *rest_of_line(const char *reply, const char *start) {
    assert_contains(reply, start);
    const char *rest = strstr(reply, start) + strlen(start);
    return text("%.*s", (int)strcspn(rest, "\n"), rest);
}

static void assert_ends_with(const char *reply, const char *ending) {
    assert_true(strlen(reply) >= strlen(ending));
    assert_string_equal(reply + strlen(reply) - strlen(ending), ending);
}

static const char *token_of(const char *game) {
    return string(post(text("%s/watch", game), "{}").json, "token");
}

TEST(a_move_shows_the_map_and_the_two_lines_to_paste) {
    const char *moves = action_path(new_game("UUU"), 'U');
    assert_string_equal(in_text(moves, "move=U").body,
                        text("Tile 2 of 3, attempt 1\n[ O ]\n[   ]\n\n"
                             "Choose where to step. (up: U, down: D)\n" CURL "%s -d move=U\n" CURL
                             "%s -d move=D\n",
                             moves, moves));
}

TEST(a_fall_offers_retry_and_then_quit) {
    const char *game = new_game("UUU");
    const char *retry = action_path(game, 'R');
    assert_string_equal(in_text(action_path(game, 'D'), "move=D").body,
                        text("Tile 1 of 3, attempt 1\n[   ]\n[ X ]\n\n"
                             "Do you want to try again? (retry: R, quit: Q)\n" CURL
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
    const char *check = text("printf %s", rest_of_line(last, "printf "));
    assert_string_equal(run(check, "").out, text("%s  -\n", commitment));
    assert_contains(last, "shasum -a 256");
    assert_null(strstr(last, game));
}

TEST(a_game_that_is_over_or_gone_ends_with_the_line_that_starts_another) {
    const char *won = new_game("UUU");
    const char *quit = new_game("UUU");
    play(won, "UU");
    play(quit, "D");
    const struct {
        const char *path, *form;
    } rows[] = {
        {action_path(won, 'U'), "move=U"},
        {action_path(quit, 'Q'), "command=Q"},
        {won, NULL},
        {action_path(won, 'D'), "move=D"},
        {text("/watch/%s", token_of(won)), NULL},
        {text("/games/%s", repeated("0", 32)), NULL},
        {text("/games/%s/moves", repeated("0", 32)), "move=U"},
        {"/games/cut-short", NULL},
        {"/watch/forged", NULL},
    };
    EACH(row, rows)
        assert_ends_with(in_text(row->path, row->form).body, NEW_GAME);
    assert_null(strstr(in_text("/games", "size=2").body, "curl"));
}

TEST(a_player_who_comes_back_to_an_unfinished_game_is_given_the_ways_to_watch) {
    const char *game = new_game("UUU");
    for (const char *action = "UDR"; *action; action++) {
        play(game, text("%c", *action));
        const char *reply = in_text(game, NULL).body;
        const char *token = rest_of_line(reply, CURL "/watch/");
        assert_string_equal(rest_of_line(reply, "\nhttp://localhost:8080/#watch="), token);
        assert_int_equal(number(get(text("/watch/%s", token)).json, "version"),
                         number(get(game).json, "version"));
    }
    play(game, "UUU");
    assert_null(strstr(in_text(game, NULL).body, "watch"));
}

TEST(the_first_reply_has_a_line_to_come_back_by_and_ways_to_watch) {
    Reply created = in_text("/games", "bridge=UDD");
    const char *game = header(created, "Location");
    assert_string_equal(rest_of_line(created.body, CURL), game);
    const char *token = rest_of_line(created.body, CURL "/watch/");
    assert_string_equal(rest_of_line(created.body, "\nhttp://localhost:8080/#watch="), token);
    play(game, "U");
    assert_int_equal(number(get(text("/watch/%s", token)).json, "version"), 1);
}

TEST(each_view_of_an_unfinished_game_says_where_it_stands) {
    const struct {
        const char *actions, *english, *korean;
    } rows[] = {
        {"", "Tile 1 of 5, attempt 1\n", "5칸 중 1번째, 1번째 시도\n"},
        {"UUD", "Tile 3 of 5, attempt 1\n", "5칸 중 3번째, 1번째 시도\n"},
        {"UUDR", "Tile 1 of 5, attempt 2\n", "5칸 중 1번째, 2번째 시도\n"},
        {"DRUU", "Tile 3 of 5, attempt 2\n", "5칸 중 3번째, 2번째 시도\n"},
        {"UUUUD", "Tile 5 of 5, attempt 1\n", "5칸 중 5번째, 1번째 시도\n"},
    };
    EACH(row, rows) {
        const char *game = new_game("UUUUU");
        play(game, row->actions);
        const char *views[] = {game, text("/watch/%s", token_of(game))};
        EACH(view, views) {
            assert_contains(in_text(*view, NULL).body, row->english);
            Reply korean = call(*view, .headers = {TEXT, "Accept-Language: ko"});
            assert_contains(korean.body, row->korean);
        }
    }
}

// A line that is longer than the screen is wide takes more than one row. Each character that is not
// ASCII is Korean, and so two columns wide.
static int rows_on_screen(const char *reply) {
    enum { SCREEN_WIDTH = 80 };
    int rows = 0;
    int width = 0;
    for (const unsigned char *byte = (const unsigned char *)reply; *byte; byte++) {
        if (*byte == '\n') {
            rows += 1 + (width - 1) / SCREEN_WIDTH;
            width = 0;
        } else if (*byte < 0x80) {
            width += 1;
        } else if (*byte >= 0xC0) {
            width += 2;
        }
    }
    return rows;
}

TEST(each_reply_fits_a_screen_of_24_lines) {
    const char *fresh = new_game(repeated("U", 20));
    const char *fallen = new_game(repeated("U", 20));
    const char *won = new_game(repeated("U", 20));
    play(fallen, text("%sD", repeated("U", 19)));
    play(won, repeated("U", 20));
    const struct {
        const char *path, *form;
    } rows[] = {
        {"/", NULL},
        {"/games", "size=20"},
        {action_path(fresh, 'R'), "command=R"},
        {action_path(fallen, 'U'), "move=U"},
        {action_path(won, 'U'), "move=U"},
        {fresh, NULL},
        {fallen, NULL},
        {text("/watch/%s", token_of(fallen)), NULL},
        {text("/watch/%s", token_of(won)), NULL},
    };
    const char *languages[] = {"Accept-Language: en", "Accept-Language: ko"};
    EACH(row, rows) {
        EACH(language, languages) {
            Reply reply = call(row->path, .body = row->form, .headers = {TEXT, HOST, *language});
            assert_in_range(rows_on_screen(reply.body), 1, 24);
        }
    }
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

TEST(a_token_comes_as_a_line_and_as_a_link) {
    const char *offer = in_text(text("%s/watch", new_game("UUU")), "{}").body;
    const char *token = rest_of_line(offer, CURL "/watch/");
    assert_string_equal(rest_of_line(offer, "\nhttp://localhost:8080/#watch="), token);
    assert_int_equal(get(text("/watch/%s", token)).status, 200);
}

TEST(a_watcher_gets_the_line_that_waits_and_nothing_to_play_with) {
    const char *game = new_game("UUU");
    const char *token = token_of(game);
    play(game, "U");
    assert_string_equal(in_text(text("/watch/%s/", token), NULL).body,
                        text("Tile 2 of 3, attempt 1\n[ O ]\n[   ]\n\n"
                             "To watch in a browser: http://localhost:8080/#watch=%s\n"
                             "This line waits a while for the next change:\n" CURL
                             "/watch/%s -G -d after=1\n",
                             token, token));
    play(game, "D");
    const char *fall = in_text(text("/watch/%s?after=1", token), NULL).body;
    assert_contains(fall, "The player has fallen");
    assert_string_equal(rest_of_line(fall, CURL), text("/watch/%s -G -d after=2", token));
    assert_null(strstr(fall, game + strlen("/games/")));
    play(game, "Q");
    assert_string_equal(in_text(text("/watch/%s?after=2", token), NULL).body,
                        "Final result\n[ O |   ]\n[   | X ]\n\n"
                        "Outcome: failure\nTotal attempts: 1\n" NEW_GAME);
}

// Some versions of libsodium read any byte over 127 as an underscore.
TEST(a_watchers_lines_have_no_stray_byte_of_the_token_that_was_sent) {
    const char *game = new_game("UUU");
    const char *token = token_of(game);
    while (!strchr(token, '_'))
        token = token_of(game);
    char *spoiled = text("%s", token);
    *strchr(spoiled, '_') = '\x9B';
    int socket = socket_connect();
    socket_send(socket, text("GET /watch/%s HTTP/1.1\r\n" HOST "\r\n" TEXT "\r\n\r\n", spoiled));
    Reply reply = socket_receive(socket, text("GET /watch/%s HTTP/1.1", token));
    close(socket);
    assert_null(strchr(reply.body, '\x9B'));
    if (reply.status != 404)
        assert_contains(reply.body, text("/watch/%s -G", token));
}

TEST(an_error_has_the_same_status_and_speaks_of_no_json) {
    const char *playing = new_game("UUU");
    const char *fallen = new_game("UUU");
    play(fallen, "D");
    const struct {
        const char *path, *form;
    } rows[] = {
        {"/games", "size=2"},
        {"/games", "size=3&size=4"},
        {"/games", "size=3&colour=red"},
        {"/games", "size=3&seed=%FF"},
        {"/games?size=3", "seed=a"},
        {"/games", NULL},
        {"/games", repeated("x", 5000)},
        {"/games/1", NULL},
        {"/nowhere", NULL},
        {text("%s/watch", playing), "a=b"},
        {action_path(playing, 'R'), "command=R"},
        {action_path(fallen, 'U'), "move=U"},
    };
    const char *languages[] = {"Accept-Language: en", "Accept-Language: ko"};
    const char *signs_of_json[] = {"JSON", "member", "멤버", "{\"", "{}"};
    EACH(row, rows) {
        EACH(language, languages) {
            Reply reply = call(row->path, .body = row->form, .headers = {TEXT, *language});
            assert_int_equal(reply.status, call(row->path, .body = row->form).status);
            assert_memory_equal(reply.body, "[ERROR] ", strlen("[ERROR] "));
            EACH(sign, signs_of_json)
                assert_null(strstr(reply.body, *sign));
        }
    }
}

TEST(the_correct_body_of_an_error_is_a_form_that_works) {
    const char *fallen = new_game("UUU");
    play(fallen, "D");
    const struct {
        const char *path, *wrong, *correct;
    } rows[] = {
        {"/games", "size=2", "size=3"},
        {"/games", "{size:3}", "size=3"},
        {action_path(new_game("UUU"), 'U'), "move=u", "move=U"},
        {action_path(fallen, 'R'), "command=X", "command=R"},
    };
    EACH(row, rows) {
        const char *error = in_text(row->path, row->wrong).body;
        assert_string_equal(rest_of_line(error, "A correct body: "), row->correct);
        assert_in_range(in_text(row->path, row->correct).status, 200, 201);
    }
}

TEST(a_409_also_shows_the_game_with_its_lines) {
    const char *game = new_game("UUU");
    const char *fall = in_text(action_path(game, 'D'), "move=D").body;
    Reply reply = in_text(action_path(game, 'U'), "move=U");
    assert_int_equal(reply.status, 409);
    assert_string_equal(reply.body,
                        text("[ERROR] You fell. Retry or quit before you move.\n\n%s", fall));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_move_shows_the_map_and_the_two_lines_to_paste),
        SERVER_TEST(a_fall_offers_retry_and_then_quit),
        SERVER_TEST(the_lines_keep_the_language),
        SERVER_TEST(the_first_reply_has_the_commitment_and_the_last_has_a_line_that_prints_it),
        SERVER_TEST(a_game_that_is_over_or_gone_ends_with_the_line_that_starts_another),
        SERVER_TEST(a_player_who_comes_back_to_an_unfinished_game_is_given_the_ways_to_watch),
        SERVER_TEST(the_first_reply_has_a_line_to_come_back_by_and_ways_to_watch),
        SERVER_TEST(each_view_of_an_unfinished_game_says_where_it_stands),
        SERVER_TEST(each_reply_fits_a_screen_of_24_lines),
        SERVER_TEST(the_final_result_is_the_consoles_byte_for_byte),
        SERVER_TEST(a_token_comes_as_a_line_and_as_a_link),
        SERVER_TEST(a_watcher_gets_the_line_that_waits_and_nothing_to_play_with),
        SERVER_TEST(a_watchers_lines_have_no_stray_byte_of_the_token_that_was_sent),
        SERVER_TEST(an_error_has_the_same_status_and_speaks_of_no_json),
        SERVER_TEST(the_correct_body_of_an_error_is_a_form_that_works),
        SERVER_TEST(a_409_also_shows_the_game_with_its_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
