// Requests as clients really send them, and those that are refused.
#include "http.h"

#include <sys/socket.h>
#include <unistd.h>

static void assert_created(Reply reply, const char *about) {
    if (reply.status != 201 || number(reply.json, "size") != 3)
        fail_msg("%s: %s", about, reply.body);
}

// Sends the template once for each value, which takes the place of its "@". A NULL ends the values.
static void assert_all_refused(const char *path, const char *code, const char *template,
                               const char *const *values) {
    const char *before = keep(strndup(template, strcspn(template, "@")));
    const char *after = strchr(template, '@') + 1;
    for (const char *const *value = values; *value; value++) {
        const char *body = text("%s%s%s", before, *value, after);
        Reply english = post(path, body);
        Reply korean = call(path, .body = body, .headers = {"Accept-Language: ko"});
        check_problem(english, 400, code, body);
        check_problem(korean, 400, code, body);
        assert_contains(string(korean.json, "detail"), "니다");
    }
}
#define REFUSED(path, code, template, ...)                                                         \
    assert_all_refused(path, code, template, (const char *const[]){__VA_ARGS__, NULL})

TEST(these_bodies_mean_the_clean_form) {
    const char *bodies[] = {"\xEF\xBB\xBF{\"size\":3}",
                            "\r\n\t {\r\n\"size\" : 3\r\n}\r\n",
                            "{\"Size\":3}",
                            "{\"\\u0073ize\":3}",
                            "{\"size\":3.0}",
                            "{\"size\":0.3E+1}",
                            "{\"size\":\"3\"}",
                            "{\"size\":\"03\"}",
                            "{\"size\":\" 3 \"}",
                            "{\"size\":3,\"bridge\":null}",
                            "{\"size\":null,\"BRIDGE\":\" UDD \"}",
                            "{\"size\":\"3\",\"bridge\":\"UDD\"}",
                            text("{\"size\":3}%s", repeated(" ", 4096 - 10))};
    EACH(body, bodies)
        assert_created(post("/games", *body), *body);
}

TEST(turns_are_read_as_leniently) {
    const char *game = new_game("UUU");
    const char *moves = action_path(game, 'U');
    post(moves, "{\"Move\":\" U \",\"Version\":\"0\"}");
    post(moves, "{\"move\":\"\\u0044\",\"version\":null}");
    post(action_path(game, 'R'), "\xEF\xBB\xBF");
    post(text("%s/?size=3", moves), "{\"move\":\"D\",\"version\":3.0}");
    post(action_path(game, 'R'), "\xEF\xBB\xBF{}");
    assert_int_equal(number(get(game).json, "version"), 5);
}

TEST(the_framing_does_not_matter) {
    const char *headers[] = {"Content-Type:", "Content-Type: text/plain",
                             "Content-Type: application/json; charset=utf-8",
                             "Transfer-Encoding: chunked", "Expect: 100-continue"};
    const char *paths[] = {"/games/",       "/games?_=1&x",        "/games/?",
                           "/games?move=U", "http://test/games",   "HTTPS://test:443/games",
                           "//games",       "https://test//games/"};
    EACH(line, headers)
        assert_created(call("/games", .body = "{\"size\":3}", .headers = {*line}), *line);
    EACH(path, paths)
        assert_created(post(*path, "{\"size\":3}"), *path);
    assert_created(call("/games", .body = "{\"size\":3}", .http_1_0 = true), "HTTP/1.0");
}

TEST(a_request_may_arrive_a_byte_at_a_time) {
    const char *requests[] = {written_post("/games", "{\"size\":3}"),
                              "POST /games HTTP/1.1\r\nHost: test\r\nTransfer-Encoding: chunked\r\n"
                              "\r\n4\r\n{\"si\r\n6\r\nze\":3}\r\n0\r\n\r\n"};
    int socket = socket_connect();
    EACH(request, requests) {
        for (const char *byte = *request; *byte; byte++) {
            socket_send(socket, text("%c", *byte));
            usleep(1000);
        }
        assert_created(socket_receive(socket, *request), *request);
    }
    close(socket);
}

TEST(pipelined_requests_are_answered_in_order_after_a_half_close) {
    const char *move =
        written_post(action_path(new_game("UUU"), 'U'), action_body('U', NO_VERSION));
    int socket = socket_connect();
    socket_send(socket, repeated(move, 3));
    shutdown(socket, SHUT_WR);
    for (int version = 1; version <= 3; version++)
        assert_int_equal(number(socket_receive(socket, move).json, "version"), version);
    assert_int_equal(socket_receive(socket, move).status, 0);
    close(socket);
}

TEST(a_wrong_size_or_bridge_is_refused) {
    REFUSED("/games", "invalid_size", "@", "", "{}", "null");
    REFUSED("/games", "invalid_size", "{\"size\":@}", "2", "21", "-3", "3.5", "1e999", "4294967299",
            "99999999999", "\"3abc\"", "\"+3\"", "\"1, 23\"", "\"3.0\"", "\"\"", "\"４\"",
            "\"4294967299\"", "\"3\\u0000\"", "true", "null", "[3]", "{}");
    REFUSED("/games", "invalid_bridge", "{\"bridge\":@}", "\"\"", "\"UD\"", "\"udd\"", "\"U D D\"",
            "\"UDD\\u0000\"", "\"UUUUUUUUUUUUUUUUUUUUU\"", "3", "[\"U\"]", "\"UDD\",\"size\":4");
    assert_contains(get("/metrics").body, "\nbridge_games_live 0\n");
}

TEST(a_wrong_turn_is_refused_and_changes_nothing) {
    const char *game = new_game("UUU");
    const char *moves = action_path(game, 'U');
    const char *retry = action_path(game, 'R');
    Reply before = get(game);
    REFUSED(moves, "invalid_move", "@", "", "{}");
    REFUSED(moves, "invalid_move", "{\"move\":@}", "\"UD\"", "\"\"", "\"u\"", "\"x\"", "\"R\"",
            "\"U\\u0000D\"", "\"U\\u0000\"", "\"\\\\u0000\"", "1", "null", "[\"U\"]");
    REFUSED(moves, "invalid_version", "{\"move\":\"U\",\"version\":@}", "-1", "0.5", "2147483648",
            "4294967296", "4294967299", "\"\"", "\"x\"", "false", "[0]");
    assert_string_equal(get(game).body, before.body);
    before = play(game, "D");
    REFUSED(retry, "invalid_command", "{\"command\":@}", "\"\"", "\"r\"", "\"q\"", "\"RQ\"",
            "\"U\"", "\"R\\u0000\"", "false");
    assert_string_equal(get(game).body, before.body);
    assert_contains(post(moves, "{\"move\":\"u\"}").body, "upper case");
    assert_contains(post(retry, "{\"command\":\"q\"}").body, "upper case");
}

TEST(what_is_not_one_json_object_is_refused) {
    REFUSED("/games", "invalid_json", "@", "{", "3", "nullx", "[]", "\"size\"", "{\"size\":3}x",
            "{\"size\":3}{}", "{\"size\":3,}", "{\"size\":3}\x01", "\x0B{\"size\":3}", "{\"size\\",
            "\xEF\xBB\xBF\xEF\xBB\xBF{\"size\":3}", "{\"size\":3,\"size\":3}",
            "{\"size\":3,\"SIZE\":4}", "{\"a\":1,\"size\":3,\"A\":2}", repeated("[", 4000));
    REFUSED("/games", "invalid_json", "{\"size\":@}", "03", "3.", "-.3", "+3", "3e", "0x3", "NaN",
            "\"3\\uZZZZ\"", "\"3\\u00\"", "\"\\x33\"", "\"\\ud800\"", "\"3\n\"", "\"\xFF\"",
            "\"\xC0\xB3\"", "\"\xED\xA0\x80\"", "\"\xF4\x90\x80\x80\"", "\"\xEA\xB0\"");
    assert_problem(call("/games", .body = "{\"size\":3}\0", .body_size = 11), 400, "invalid_json");
}

TEST(invalid_json_says_where_the_body_broke_and_shows_a_correct_one) {
    const struct {
        const char *body, *where;
        size_t size;
    } rows[] = {
        {"size:3", "offset: 0 ('s').", 0},
        {"{\"size\"=3}", "offset: 7 ('=').", 0},
        {"=3", "offset: 0 ('=').", 0},
        {"%7B%22size%22%3A3%7D", "offset: 0 ('%').", 0},
        {"\"{\\\"size\\\":3}\"", "offset: 0 ('\"').", 0},
        {"{\"size\":3,}", "offset: 10 ('}').", 0},
        {"\xEF\xBB\xBF{\"size\":3, }", "offset: 14 ('}').", 0},
        {"{\"size\":3}\0", "offset: 10 (0x00).", 11},
        {"{\"size\":3} // eight", "offset: 11 ('/').", 0},
        {"{/* c */\"size\":3}", "offset: 1 ('/').", 0},
        {"{\\\"size\\\":3}", "offset: 1 ('\\').", 0},
        {"{\"size\" 3}", "offset: 8 ('3').", 0},
        {"{\"size\":03}", "offset: 9 ('3').", 0},
        {"{\"size\":True}", "offset: 8 ('T').", 0},
        {"{\"size\":\"\\q\"}", "offset: 10 ('q').", 0},
        {"{\"si\nze\":3}", "offset: 4 (0x0A).", 0},
        {"{“size”:\"3\"}", "offset: 1 (0xE2).", 0},
        {"{\0\"\0", "offset: 1 (0x00).", 4},
        {"\xFF\xFE{\0}\0", "not valid UTF-8. It breaks at byte offset: 0 (0xFF).", 6},
        {"{\"\xB4\xD9\":3}", "not valid UTF-8. It breaks at byte offset: 2 (0xB4).", 0},
        {"{\"size\":3", "ends before its JSON object does, at byte offset: 9.", 0},
        {"{\"size", "ends before its JSON object does, at byte offset: 6.", 0},
    };
    EACH(row, rows) {
        Reply reply = call("/games", .body = row->body, .body_size = row->size);
        assert_problem(reply, 400, "invalid_json");
        assert_contains(string(reply.json, "detail"),
                        text("%s A correct body: {\"size\": 3}", row->where));
    }
}

TEST(lost_quotes_and_a_content_encoding_are_named) {
    assert_contains(string(post("/games", "{size:3}").json, "detail"),
                    "offset: 1 ('s'). If your shell");
    assert_contains(string(post("/games", "'{size: 3}'").json, "detail"), "-d \"@body.json\"");
    Call gzipped = {
        .path = "/games", .body = "\x1F\x8B\x08", .headers = {"Content-Encoding: gzip"}};
    assert_contains(http_call(gzipped).body, "Content-Encoding header");
    gzipped.body = "{\"size\":3}";
    assert_created(http_call(gzipped), "a header that is wrong about a good body");
}

TEST(a_missing_or_unknown_member_shows_a_correct_body) {
    const char *game = new_game("UUU");
    const struct {
        const char *path, *body, *correct;
    } rows[] = {
        {"/games", "", "{\"size\": 3}"},
        {"/games", "{\"length\":8}", "{\"size\": 3}"},
        {action_path(game, 'U'), "", "{\"move\": \"U\"}"},
        {action_path(game, 'R'), "{\"quit\":1}", "{\"command\": \"R\"}"},
    };
    EACH(row, rows) {
        Reply english = post(row->path, row->body);
        assert_contains(string(english.json, "detail"), row->correct);
        Reply korean = call(row->path, .body = row->body, .headers = {"Accept-Language: ko"});
        const cJSON *example = cJSON_GetObjectItem(korean.json, "example");
        assert_true(cJSON_Compare(example, parsed(row->correct), true));
    }
}

TEST(every_client_that_shuts_down_its_sending_side_is_answered) {
    const char *request = written_post("/games", "{\"size\":3}");
    for (int round = 0; round < 10; round++) {
        int sockets[16];
        EACH(socket, sockets) {
            *socket = socket_connect();
            socket_send(*socket, request);
            shutdown(*socket, SHUT_WR);
        }
        EACH(socket, sockets) {
            assert_created(socket_receive(*socket, request), "after a half close");
            close(*socket);
        }
    }
}

TEST(an_unknown_member_is_refused_by_name) {
    const char *game = new_game("UUU");
    Reply before = play(game, "D");
    REFUSED(action_path(game, 'R'), "unknown_member", "{@}", "\"comand\":\"Q\"", "\"move\":\"U\"",
            "\"command\\u0000x\":\"Q\"", "\"\":1", "\"x\":null");
    REFUSED(text("%s/retry?x&Command=Q", game), "unknown_member", "@", "", "{\"command\":\"R\"}");
    REFUSED(text("%s/retry?%%63ommand=Q", game), "unknown_member", "@", "");
    REFUSED("/games?size=3", "unknown_member", "@", "");
    assert_string_equal(get(game).body, before.body);
    assert_contains(string(post("/games", "{\"a\\nb%s\":3}").json, "detail"), ": \"a b%s\"");
    assert_contains(string(post("/games", text("{\"a%s\":3}", repeated("가", 999))).json, "detail"),
                    "가가...\"");
}

TEST(checks_come_in_order) {
    const char *large = repeated("x", 5000);
    const char *moves = text("/games/%s/moves", repeated("0", 32));
    assert_problem(post("/nowhere", large), 404, "route_not_found");
    assert_problem(post("/healthz", large), 405, "method_not_allowed");
    assert_problem(post(moves, large), 413, "body_too_large");
    assert_problem(post(moves, "{\"x\":1,"), 400, "invalid_json");
    assert_problem(post(moves, "{\"move\":\"x\",\"x\":1}"), 400, "unknown_member");
    assert_problem(post("/games/x/moves", "{\"move\":\"x\"}"), 400, "invalid_move");
    assert_problem(post(moves, "{\"move\":\"U\",\"version\":9}"), 404, "game_not_found");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(these_bodies_mean_the_clean_form),
        SERVER_TEST(turns_are_read_as_leniently),
        SERVER_TEST(the_framing_does_not_matter),
        SERVER_TEST(a_request_may_arrive_a_byte_at_a_time),
        SERVER_TEST(pipelined_requests_are_answered_in_order_after_a_half_close),
        SERVER_TEST(a_wrong_size_or_bridge_is_refused),
        SERVER_TEST(a_wrong_turn_is_refused_and_changes_nothing),
        SERVER_TEST(what_is_not_one_json_object_is_refused),
        SERVER_TEST(invalid_json_says_where_the_body_broke_and_shows_a_correct_one),
        SERVER_TEST(lost_quotes_and_a_content_encoding_are_named),
        SERVER_TEST(a_missing_or_unknown_member_shows_a_correct_body),
        SERVER_TEST(every_client_that_shuts_down_its_sending_side_is_answered),
        SERVER_TEST(an_unknown_member_is_refused_by_name),
        SERVER_TEST(checks_come_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
