// Seeds, falls and watching.
#include "http.h"

#include <sys/socket.h>
#include <unistd.h>

static Reply seeded(int size, const char *seed) {
    return post("/games", text("{\"size\":%d,\"seed\":%s}", size, seed));
}

static const char *commitment(int size, const char *seed) {
    Reply reply = seeded(size, seed);
    assert_int_equal(reply.status, 201);
    return string(reply.json, "commitment");
}

static const char *watch_path(const char *game) {
    Reply reply = post(text("%s/watch", game), "");
    assert_int_equal(reply.status, 200);
    return text("/watch/%s", string(reply.json, "token"));
}

static const char *without_id(Reply reply) {
    return text("{%s", strchr(reply.body, ',') + 1);
}

typedef struct {
    int socket;
    const char *request;
} Watcher;

static Watcher start_request(const char *target) {
    Watcher watcher = {
        .socket = socket_connect(),
        .request = text("GET %s HTTP/1.1\r\nHost: test\r\n\r\n", target),
    };
    socket_send(watcher.socket, watcher.request);
    return watcher;
}

static Watcher start_watching(const char *path, int after) {
    return start_request(text("%s?after=%d", path, after));
}

static bool is_waiting(Watcher watcher, int milliseconds) {
    return !socket_is_readable(watcher.socket, milliseconds);
}

static Reply news(Watcher watcher) {
    Reply reply = socket_receive(watcher.socket, watcher.request);
    close(watcher.socket);
    return reply;
}

TEST(a_size_and_a_seed_give_one_bridge_to_games_of_their_own) {
    Reply first = seeded(10, "\"class-3b_2027.01\"");
    Reply second = seeded(10, "\" CLASS-3B_2027.01\\t\"");
    assert_string_equal(string(first.json, "commitment"), string(second.json, "commitment"));
    assert_string_not_equal(string(first.json, "id"), string(second.json, "id"));
    assert_string_equal(printed(get(header(first, "Location")).json, "seeded"), "true");
    assert_null(strstr(first.body, "class"));
    assert_string_not_equal(commitment(10, "\"a\""), commitment(10, "\"b\""));
    assert_string_not_equal(commitment(10, "\"a\""), commitment(11, "\"a\""));
    assert_string_equal(printed(seeded(3, "null").json, "seeded"), "");
}

TEST(a_whole_number_counts_as_its_digits) {
    const struct {
        const char *number, *digits;
    } rows[] = {
        {"0", "0"},
        {"-0", "0"},
        {"2.027e7", "20270000"},
        {"9007199254740992", "9007199254740992"},
        {"9007199254740993", "9007199254740992"},
    }; // It is rounded, as any JSON reader rounds it.
    EACH(row, rows)
        assert_string_equal(commitment(20, row->number),
                            commitment(20, text("\"%s\"", row->digits)));
}

TEST(seeds_are_compared_after_case_folding_with_nfkc) {
    const struct {
        const char *first, *second;
    } alike[] = {
        {"3학년 2반", "\\uFF13학년\\u3000\\uFF12반"}, // wide digits and a wide space
        {"한", "\\u1112\\u1161\\u11AB"},              // the letters that macOS sends
        {"strasse", "STRA\\u00DFE"},
        {"caf\\u00E9", "CAFE\\u0301"},
        {"monday", "\\u00A0\\uFF2Donday\\u3000"},
        {"monday", "\\uFEFFmon\\u00ADday \\u200B"}, // what a paste brings along unseen
        {"\\u2764", "\\u2764\\uFE0F"},              // one heart, from two keyboards
        {repeated("한", 64), repeated("\\u1112\\u1161\\u11AB", 64)},
    };
    EACH(pair, alike)
        assert_string_equal(commitment(20, text("\"%s\"", pair->first)),
                            commitment(20, text("\"%s\"", pair->second)));
    const char *long_name = repeated("😀", 63);
    assert_string_not_equal(commitment(20, text("\"%sa\"", long_name)),
                            commitment(20, text("\"%sb\"", long_name)));
    assert_string_not_equal(commitment(20, "\"3학년 2반\""), commitment(20, "\"3학년 3반\""));
}

TEST(any_other_seed_is_refused_in_both_languages) {
    const char *seeds[] = {"\"\"",
                           "\" \"",
                           "\"\\u3000\\u00A0\"",
                           "\"\\u200B\"",
                           "\"a\\tb\"",
                           "\"a\\u007F\"",
                           "\"a\\u0085b\"",
                           text("\"%s\"", repeated("다", 65)),
                           "\"a\\u0000\"",
                           "-1",
                           "1.5",
                           "9007199254740994",
                           "1e999",
                           "true",
                           "[1]",
                           "{}",
                           "\"a\",\"bridge\":\"UUU\"",
                           text("\"%s\"", repeated("a", 65))};
    EACH(seed, seeds)
        check_problem(seeded(3, *seed), 400, "invalid_seed", *seed);
    assert_int_equal(seeded(3, text("\"%s\"", repeated("a", 64))).status, 201);
    assert_problem(post("/games", "{\"seed\":\"a\"}"), 400, "invalid_size");
    assert_contains(
        call("/games", .body = "{\"size\":3,\"seed\":\"\"}", .headers = {"Accept-Language: ko"})
            .body,
        "시드는");
}

TEST(a_watcher_sees_what_the_player_does_less_the_id) {
    const char *game = new_game("UDU");
    Reply before = get(game);
    const char *path = watch_path(game);
    assert_string_equal(get(game).body, before.body);
    assert_string_equal(get(path).body, without_id(before));
    Reply over = play(game, "UURDQ");
    assert_string_equal(printed(over.json, "falls"), "[2,1]");
    assert_string_equal(get(path).body, without_id(over));
    assert_string_equal(get(text("%s?after=4", path)).body, without_id(over));
    assert_string_equal(get(text("%s/?AFTER=%%2099", path)).body, without_id(over));
}

TEST(a_token_cannot_play_or_delete_and_cannot_be_forged) {
    const char *game = new_game("UUU");
    const char *path = watch_path(game);
    const char *as_id = text("/games/%s", path + strlen("/watch/"));
    assert_problem(act(as_id, 'U', NO_VERSION), 404, "game_not_found");
    assert_problem(call(as_id, .method = "DELETE"), 404, "game_not_found");
    assert_problem(call(path, .method = "DELETE"), 405, "method_not_allowed");
    assert_problem(post(text("%s/moves", path), "{\"move\":\"U\"}"), 404, "route_not_found");
    assert_problem(get(text("/watch/%s", game + strlen("/games/"))), 404, "game_not_found");
    assert_problem(get(text("%sA", path)), 404, "game_not_found");
    for (size_t at = strlen("/watch/"); path[at]; at++) {
        char *forged = text("%s", path);
        forged[at] = forged[at] == 'A' ? 'B' : 'A';
        assert_problem(get(forged), 404, "game_not_found");
    }
    assert_int_equal(number(get(game).json, "version"), 0);
    assert_problem(post(text("/games/%s/watch", repeated("0", 32)), ""), 404, "game_not_found");
}

TEST(a_bad_after_is_refused) {
    const char *path = watch_path(new_game("UUU"));
    const char *values[] = {"", "=", "=-1", "=1.5", "=x", "=2147483648", "=0%00", "=undefined"};
    EACH(value, values)
        check_problem(get(text("%s?after%s", path, *value)), 400, "invalid_version", *value);
}

TEST(a_wait_that_is_no_number_of_seconds_is_refused) {
    const char *path = watch_path(new_game("UUU"));
    const char *values[] = {"", "=", "=0", "=00", "=-1", "=1.5", "=10s", "=1%00", "=undefined"};
    EACH(value, values) {
        Reply reply = get(text("%s?after=9&wait%s", path, *value));
        check_problem(reply, 400, "invalid_wait", *value);
        assert_contains(reply.body, "from 1 to 25");
    }
}

TEST(spaces_around_one_parameter_do_not_hide_the_next) {
    const char *path = watch_path(new_game("UUU"));
    const char *queries[] = {
        "after=9%20&wait=0",    "after=9%20%20%20&wait=0", "after=+9+&wait=0",
        "after=9%0D%0A&wait=0", "wait=0%20&after=9",       "after=9&%20wait=0",
    };
    EACH(query, queries)
        check_problem(get(text("%s?%s", path, *query)), 400, "invalid_wait", *query);
}

TEST(each_watcher_waits_for_as_long_as_it_has_asked) {
    const char *game = new_game("UUU");
    const char *path = watch_path(game);
    Watcher patient[] = {
        start_request(text("%s?after=0", path)),
        start_request(text("%s?after=0&wait=26", path)),
        start_request(text("%s?after=0&wait=99999999999999999999", path)),
    };
    assert_true(is_waiting(patient[0], 100));
    Watcher hasty = start_request(text("%s?after=0&WAIT=%%201", path));
    assert_int_equal(number(news(hasty).json, "version"), 0);
    play(game, "U");
    EACH(watcher, patient)
        assert_int_equal(number(news(*watcher).json, "version"), 1);
}

TEST(watchers_wait_past_the_timeout_for_a_change_and_for_nothing_less) {
    start_server("--timeout 1");
    const char *game = new_game("UUU");
    const char *path = watch_path(game);
    play(game, "U");
    Watcher watchers[] = {start_watching(path, 1), start_watching(path, 1)};
    act(game, 'U', 0); // a resend
    act(game, 'R', 1); // a refusal
    assert_true(is_waiting(watchers[0], 1500));
    Reply moved = play(game, "U");
    EACH(watcher, watchers)
        assert_string_equal(news(*watcher).body, without_id(moved));
}

TEST(a_wait_ends_in_a_404_if_the_game_is_deleted_or_expires) {
    start_server("--ttl 3");
    const char *deleted = new_game("UUU");
    const char *expiring = new_game("UUU");
    const char *path = watch_path(deleted);
    Watcher of_deleted = start_watching(path, 0);
    Watcher of_expiring = start_watching(watch_path(expiring), 0);
    assert_true(is_waiting(of_deleted, 100));
    call(deleted, .method = "DELETE");
    assert_problem(news(of_deleted), 404, "game_not_found");
    assert_problem(get(path), 404, "game_not_found");
    assert_true(is_waiting(of_expiring, 0));
    assert_problem(news(of_expiring), 404, "game_not_found");
}

TEST(no_change_is_missed_when_it_races_with_a_watchers_arrival) {
    const char *game = new_game("UUU");
    const char *path = watch_path(game);
    int player = socket_connect();
    for (int version = 0; version < 300; version++) {
        char action = version % 2 == 0 ? 'D' : 'R';
        const char *turn = written_post(action_path(game, action), action_body(action, version));
        socket_send(player, turn);
        usleep(random_below(600));
        Watcher watcher = start_watching(path, version);
        assert_int_equal(number(news(watcher).json, "version"), version + 1);
        assert_int_equal(socket_receive(player, turn).status, 200);
    }
    close(player);
}

TEST(watchers_take_at_most_half_of_the_connections) {
    start_server("--max-connections 6");
    const char *game = new_game("UUU");
    const char *path = watch_path(game);
    for (int version = 0; version < 2; version++) {
        Watcher watchers[3];
        EACH(watcher, watchers) {
            *watcher = start_watching(path, version);
            assert_true(is_waiting(*watcher, 200));
        }
        Reply refused = get(text("%s?after=%d", path, version));
        assert_problem(refused, 503, "server_full");
        assert_string_equal(header(refused, "Retry-After"), "30");
        assert_int_equal(get(text("%s?after=9", path)).status, 200);
        play(game, "U");
        EACH(watcher, watchers)
            assert_int_equal(news(*watcher).status, 200);
    }
}

static bool has_waiting_watchers(int count) {
    return strstr(get("/metrics").body, text("\nbridge_watchers_waiting %d\n", count)) != NULL;
}

// The limit is far below the 25 seconds for which a watcher would otherwise wait.
static void await_waiting_watchers(int count) {
    for (int tries = 0; tries < 500 && !has_waiting_watchers(count); tries++)
        usleep(20000);
    assert_true(has_waiting_watchers(count));
}

static void reset(int socket) {
    struct linger at_once = {.l_onoff = 1, .l_linger = 0};
    setsockopt(socket, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    close(socket);
}

TEST(a_watcher_that_hangs_up_gives_up_its_place_and_disturbs_no_other) {
    const char *game = new_game("UUU");
    const char *path = watch_path(game);
    Watcher staying = start_watching(path, 0);
    Watcher closing = start_watching(path, 0);
    Watcher resetting = start_watching(path, 0);
    Watcher half_closing = start_watching(path, 0);
    await_waiting_watchers(4);
    close(start_watching(path, 0).socket);
    close(closing.socket);
    reset(resetting.socket);
    shutdown(half_closing.socket, SHUT_WR);
    await_waiting_watchers(1);
    assert_int_equal(number(news(half_closing).json, "version"), 0);
    play(game, "U");
    assert_int_equal(number(news(staying).json, "version"), 1);
}

// libmicrohttpd closes such a socket itself, in the moment between the request and its suspension.
TEST(a_watcher_that_resets_just_after_its_request_gives_up_its_place) {
    const char *game = new_game("UUU");
    const char *path = watch_path(game);
    for (int i = 0; i < 500; i++) {
        Watcher watcher = start_watching(path, 0);
        usleep(random_below(200));
        reset(watcher.socket);
    }
    Watcher staying = start_watching(path, 0);
    await_waiting_watchers(1);
    play(game, "U");
    assert_int_equal(number(news(staying).json, "version"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_size_and_a_seed_give_one_bridge_to_games_of_their_own),
        SERVER_TEST(a_whole_number_counts_as_its_digits),
        SERVER_TEST(any_other_seed_is_refused_in_both_languages),
        SERVER_TEST(a_watcher_sees_what_the_player_does_less_the_id),
        SERVER_TEST(a_token_cannot_play_or_delete_and_cannot_be_forged),
        SERVER_TEST(a_bad_after_is_refused),
        SERVER_TEST(a_wait_that_is_no_number_of_seconds_is_refused),
        SERVER_TEST(spaces_around_one_parameter_do_not_hide_the_next),
        SERVER_TEST(each_watcher_waits_for_as_long_as_it_has_asked),
        OWN_SERVER_TEST(watchers_wait_past_the_timeout_for_a_change_and_for_nothing_less),
        OWN_SERVER_TEST(a_wait_ends_in_a_404_if_the_game_is_deleted_or_expires),
        SERVER_TEST(no_change_is_missed_when_it_races_with_a_watchers_arrival),
        OWN_SERVER_TEST(watchers_take_at_most_half_of_the_connections),
        SERVER_TEST(a_watcher_that_hangs_up_gives_up_its_place_and_disturbs_no_other),
        SERVER_TEST(a_watcher_that_resets_just_after_its_request_gives_up_its_place),
        SERVER_TEST(seeds_are_compared_after_case_folding_with_nfkc),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
