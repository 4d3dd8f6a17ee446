#include "http.h"

#include <signal.h>
#include <unistd.h>

enum { CLIENTS = 32, ROUNDS = 50 };

static int sockets[CLIENTS];

// Every request is held back by its last byte, so that they all become whole together.
static void race(const char *game, const char *actions, int version, Reply *replies) {
    size_t count = strlen(actions);
    const char *requests[CLIENTS];
    for (size_t i = 0; i < count; i++) {
        requests[i] = written_post(action_path(game, actions[i]), action_body(actions[i], version));
        const char *all_but_last = keep(strndup(requests[i], strlen(requests[i]) - 1));
        socket_send(sockets[i], all_but_last);
    }
    for (size_t i = 0; i < count; i++)
        socket_send(sockets[i], "}");
    for (size_t i = 0; i < count; i++)
        replies[i] = socket_receive(sockets[i], requests[i]);
}

static int start_clients(void **state) {
    start_server("");
    EACH(socket, sockets)
        *socket = socket_connect();
    return 0;
}

static int stop_clients(void **state) {
    EACH(socket, sockets)
        close(*socket);
    return stop_server(state);
}

TEST(the_same_versioned_action_applies_once_and_all_get_the_same_game) {
    for (int round = 0; round < ROUNDS; round++) {
        const char *game = new_game("UUU");
        const char *actions = round % 2 == 1 ? "DRUUU" : "UDQ";
        for (int version = 0; actions[version]; version++) {
            Reply replies[CLIENTS];
            const char *action = text("%c", actions[version]);
            race(game, repeated(action, CLIENTS), version, replies);
            Reply stored = get(game);
            assert_int_equal(number(stored.json, "version"), version + 1);
            EACH(reply, replies) {
                assert_int_equal(reply->status, 200);
                assert_string_equal(reply->body, stored.body);
            }
        }
    }
}

TEST(of_up_and_down_at_one_version_one_applies) {
    for (int round = 0; round < 4 * ROUNDS; round++) {
        const char *game = new_game("UUU");
        Reply replies[2] = {0};
        race(game, round % 2 == 1 ? "UD" : "DU", 0, replies);
        bool first_won = replies[0].status == 200;
        Reply winner = first_won ? replies[0] : replies[1];
        Reply loser = first_won ? replies[1] : replies[0];
        assert_problem(loser, 409, "stale_version");
        assert_string_equal(text("%s\n", printed(loser.json, "game")), winner.body);
        assert_string_equal(get(game).body, winner.body);
    }
}

TEST(twenty_unversioned_moves_get_versions_1_to_20_once_each) {
    for (int round = 0; round < ROUNDS; round++) {
        Reply replies[20] = {0};
        bool seen[21] = {false};
        const char *twenty_ups = repeated("U", 20);
        race(new_game(twenty_ups), twenty_ups, NO_VERSION, replies);
        EACH(reply, replies) {
            int version = number(reply->json, "version");
            assert_in_range(version, 1, 20);
            assert_false(seen[version]);
            seen[version] = true;
        }
    }
}

// libmicrohttpd's own thread stalls at these counts.
TEST(exactly_128_and_256_requests_ready_at_once_are_all_answered) {
    const char *request = written_post("/games", "{\"size\":3}");
    start_server("--threads 1");
    for (int count = 128; count <= 256; count += 128) {
        int ready[256];
        for (int i = 0; i < count; i++) {
            ready[i] = socket_connect();
            socket_send(ready[i], request);
            assert_int_equal(socket_receive(ready[i], request).status, 201);
        }
        freeze_server();
        for (int i = 0; i < count; i++)
            socket_send(ready[i], request);
        kill(server.pid, SIGCONT);
        for (int i = 0; i < count; i++)
            assert_int_equal(socket_receive(ready[i], request).status, 201);
        for (int i = 0; i < count; i++)
            close(ready[i]);
    }
}

#define RACE_TEST(name) cmocka_unit_test_setup_teardown(name, start_clients, stop_clients)

int main(void) {
    const struct CMUnitTest tests[] = {
        RACE_TEST(the_same_versioned_action_applies_once_and_all_get_the_same_game),
        RACE_TEST(of_up_and_down_at_one_version_one_applies),
        RACE_TEST(twenty_unversioned_moves_get_versions_1_to_20_once_each),
        OWN_SERVER_TEST(exactly_128_and_256_requests_ready_at_once_are_all_answered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
