// A form is the same request as its JSON. libcurl gives every body a form's type, as curl does.
#include "http.h"

TEST(a_form_gives_the_bridge_that_its_json_does) {
    const char *json = "{\"size\": 20, \"seed\": \"3학년 2반\"}";
    const char *commitment = string(post("/games", json).json, "commitment");
    const char *forms[] = {
        "size=20&seed=3학년 2반",
        "size=20&seed=3학년+2반",
        "size=20&seed=3%ED%95%99%EB%85%84%202%eb%b0%98",
        "SEED=3학년 2반&Size=20\r\n",
        "\xEF\xBB\xBFsize=20&&%73eed=3학년 2반&\n",
    };
    EACH(form, forms) {
        Reply reply = post("/games", *form);
        assert_int_equal(reply.status, 201);
        assert_string_equal(string(reply.json, "commitment"), commitment);
    }
}

TEST(a_separator_that_is_encoded_is_a_part_of_the_value) {
    Reply json = post("/games", "{\"size\": 20, \"seed\": \"a+b&c=d 100%\"}");
    Reply form = post("/games", "size=20&seed=a%2Bb%26c=d+100%");
    assert_int_equal(form.status, 201);
    assert_string_equal(string(form.json, "commitment"), string(json.json, "commitment"));
}

TEST(forms_play_a_game_and_can_be_sent_again) {
    const char *game = header(post("/games", "bridge=UUU"), "Location");
    post(action_path(game, 'D'), "move=D&version=0");
    post(action_path(game, 'D'), "move=D&version=0");
    Reply reply = post(action_path(game, 'Q'), "command=Q&version=1");
    assert_string_equal(string(reply.json, "status"), "quit");
}

TEST(a_bad_form_gets_the_very_error_that_its_json_does) {
    const char *game = new_game("UUU");
    const char *moves = action_path(game, 'U');
    const char *retry = action_path(game, 'R');
    const struct {
        const char *path, *form, *json;
    } rows[] = {
        {"/games", "size=3&SIZE=4", "{\"size\":3,\"SIZE\":4}"},
        {"/games", "size=3&colour=red", "{\"size\":3,\"colour\":\"red\"}"},
        {"/games", "size=3&=1", "{\"size\":3,\"\":1}"},
        {"/games", "size%00=3", "{\"size\\u0000\":3}"},
        {"/games", "size=", "{\"size\":\"\"}"},
        {"/games", "size=3%00", "{\"size\":\"3\\u0000\"}"},
        {"/games", "size=3;seed=a", "{\"size\":\"3;seed=a\"}"},
        {"/games", "size=3&seed=", "{\"size\":3,\"seed\":\"\"}"},
        {"/games", "size=3&seed", "{\"size\":3,\"seed\":\"\"}"},
        {"/games", "size=3&seed=a%00b", "{\"size\":3,\"seed\":\"a\\u0000b\"}"},
        {moves, "move=u", "{\"move\":\"u\"}"},
        {moves, "move=U%00D", "{\"move\":\"U\\u0000D\"}"},
        {moves, "move=U&version=", "{\"move\":\"U\",\"version\":\"\"}"},
        {retry, "command=", "{\"command\":\"\"}"},
    };
    EACH(row, rows) {
        Reply reply = post(row->path, row->form);
        assert_int_equal(reply.status, 400);
        assert_string_equal(reply.body, post(row->path, row->json).body);
    }
    assert_problem(call(moves, .body = "move=U\0D", .body_size = 8), 400, "invalid_move");
    assert_int_equal(number(get(game).json, "version"), 0);
}

TEST(bad_utf8_is_refused_by_its_field_whether_or_not_it_is_encoded) {
    const struct {
        const char *form, *field;
    } rows[] = {
        {"size=3&seed=%FF", "seed"},
        {"size=3&seed=\xFF", "seed"},
        {"size=3&seed=%ED%95%9C%EA%B8%80%FF", "seed"},
        {"%73ize=%ED%95&seed=a", "size"},
        {"size=3&seeds%FF=1", "seeds..."},
    };
    EACH(row, rows) {
        Reply reply = post("/games", row->form);
        assert_problem(reply, 400, "invalid_json");
        assert_contains(string(reply.json, "detail"), text("not valid UTF-8: \"%s\".", row->field));
    }
}

TEST(multipart_is_refused_by_its_name) {
    const char *type = "Content-Type: Multipart/Form-Data; boundary=x";
    const char *bodies[] = {
        "--x\r\nContent-Disposition: form-data; name=\"size\"\r\n\r\n3\r\n--x--\r\n",
        "--x\r\nContent-Disposition: form-data; name=\"seed\"\r\n\r\n\xFF\r\n--x--\r\n",
        "--x--\r\n",
    };
    EACH(body, bodies) {
        Reply reply = call("/games", .body = *body, .headers = {type});
        assert_problem(reply, 400, "invalid_json");
        assert_contains(reply.body, "A multipart body is not taken. With curl, write -d");
        Reply in_text = call("/games", .body = *body, .headers = {type, "Accept: text/plain"});
        assert_contains(in_text.body, "Write -d in the place of -F. A correct body: size=3\n");
    }
    assert_int_equal(call("/games", .body = "{\"size\": 3}", .headers = {type}).status, 201);
}

TEST(a_body_that_is_neither_is_told_of_both_spellings) {
    assert_contains(post("/games", "size 3").body, "must be a form or one JSON object.");
}

TEST(only_a_body_of_that_type_is_a_form) {
    const char *with_charset = "Content-Type: Application/X-WWW-Form-Urlencoded; charset=UTF-8";
    assert_int_equal(call("/games", .body = "size=3", .headers = {with_charset}).status, 201);
    const char *others[] = {"Content-Type:", "Content-Type: application/json"};
    EACH(other, others)
        assert_problem(call("/games", .body = "size=3", .headers = {*other}), 400, "invalid_json");
    assert_int_equal(post("/games", "{\"seed\":\"a=b\",\"size\":3}").status, 201);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_form_gives_the_bridge_that_its_json_does),
        SERVER_TEST(a_separator_that_is_encoded_is_a_part_of_the_value),
        SERVER_TEST(forms_play_a_game_and_can_be_sent_again),
        SERVER_TEST(a_bad_form_gets_the_very_error_that_its_json_does),
        SERVER_TEST(bad_utf8_is_refused_by_its_field_whether_or_not_it_is_encoded),
        SERVER_TEST(multipart_is_refused_by_its_name),
        SERVER_TEST(a_body_that_is_neither_is_told_of_both_spellings),
        SERVER_TEST(only_a_body_of_that_type_is_a_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
