#include "http.h"

#include <sys/socket.h>
#include <unistd.h>

static const char health[] = "GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n";

static Reply exchange(int socket, const char *request) {
    socket_send(socket, request);
    return socket_receive(socket, request);
}

static long number_of_connections(void) {
    const char *name = "\nbridge_http_connections ";
    const char *line = strstr(get("/metrics").body, name);
    return strtol(line + strlen(name), NULL, 10);
}

// Creates a game with two X-Forwarded-For headers.
static Reply create_for(const char *first, const char *second) {
    return call(
        "/games", .body = "{\"size\":3}",
        .headers = {text("X-Forwarded-For: %s", first), text("X-Forwarded-For: %s", second)});
}

TEST(a_body_over_4_kib_is_a_413) {
    const char *json = "{\"size\":3}";
    const char *body = text("%s%s", json, repeated(" ", 4097 - strlen(json)));
    assert_problem(post("/games", body), 413, "body_too_large");

    const char *chunked = "Transfer-Encoding: chunked";
    Reply in_chunks = call("/games", .body = body, .headers = {chunked});
    assert_problem(in_chunks, 413, "body_too_large");

    Reply megabytes = call("/games", .body = repeated(body, 1000), .headers = {chunked, "Expect:"});
    assert_problem(megabytes, 413, "body_too_large");

    Reply with_delete = call(new_game("UUU"), .method = "DELETE", .body = body);
    assert_problem(with_delete, 413, "body_too_large");
}

TEST(a_declared_oversized_body_is_refused_before_it_is_sent) {
    const char *head = "POST /games HTTP/1.1\r\nHost: test\r\nExpect: 100-continue\r\n"
                       "Content-Length: 99999999999\r\n\r\n";
    int socket = socket_connect();
    assert_problem(exchange(socket, head), 413, "body_too_large");
    close(socket);
}

TEST(a_client_that_sends_megabytes_before_it_reads_still_gets_its_413) {
    enum { MEBIBYTE = 1024 * 1024 };
    const char *request = written_post("/games", repeated(" ", (size_t)16 * MEBIBYTE));
    int socket = socket_connect();
    assert_problem(exchange(socket, request), 413, "body_too_large");

    // The server lets go, though the client does not. That leaves the connection that asks.
    for (int tries = 0; number_of_connections() > 1; tries++) {
        assert_in_range(tries, 0, 400);
        usleep(50000);
    }
    close(socket);
}

TEST(headers_have_room_for_cookies_and_then_a_limit) {
    const char *cookie = text("Cookie: a=%s", repeated("b", 7900));
    assert_int_equal(call("/healthz", .headers = {cookie}).status, 200);
    const char *too_long = text("X-A: %s", repeated("b", 33000));
    assert_int_equal(call("/healthz", .headers = {too_long}).status, 431);
}

// Returns the status of a move whose headers have that filler.
static long status_of_move_with(const char *game, const char *filler) {
    const char *body = "{\"move\":\"U\"}";
    int socket = socket_connect();
    Reply reply = exchange(socket, text("POST %s/moves HTTP/1.1\r\nHost: test\r\n%s\r\n"
                                        "Content-Length: %zu\r\n\r\n%s",
                                        game, filler, strlen(body), body));
    close(socket);
    return reply.status;
}

// The filler is a start and then ever more copies of a part, until the headers are past the limit.
static void assert_answered_or_unchanged(const char *start, const char *part) {
    int made = 0;
    int refused = 0;
    for (size_t copies = 1; refused < 60; copies++) {
        const char *game = new_game("UUU");
        long status = status_of_move_with(game, text("%s%s", start, repeated(part, copies)));
        int version = number(get(game).json, "version");
        if (version == 1) {
            assert_int_equal(status, 200);
            made++;
        } else {
            assert_int_equal(status, 431);
            refused++;
        }
    }
    assert_true(made > 0);
}

TEST(headers_that_leave_no_room_for_the_reply_get_a_431_and_change_nothing) {
    start_server("--max-header-size 8192");
    assert_answered_or_unchanged(text("X-A: %s", repeated("b", 6800)), repeated("b", 20));
    assert_answered_or_unchanged(text("Cookie: a=%s", repeated("b", 3200)), repeated("b", 10));
    assert_answered_or_unchanged("Cookie: a=b", "; c=d");
    assert_answered_or_unchanged("X-A: b", "\r\nX-A: b");
    assert_contains(process_read(server.err), "--max-header-size");
}

TEST(the_create_rate_counts_good_creates_by_peer) {
    start_server("--create-rate 2");
    assert_problem(post("/games", "{}"), 400, "invalid_size");
    const char *game = new_game("UUU");
    assert_int_equal(create_for("192.0.2.1", "192.0.2.1").status, 201);
    Reply reply = create_for("192.0.2.2", "192.0.2.2");
    assert_problem(reply, 429, "rate_limited");
    assert_contains(reply.body, "--create-rate");
    assert_in_range(strtol(header(reply, "Retry-After"), NULL, 10), 1, 60);
    play(game, "UUU");
    const char *warning = strstr(process_read(server.err), "--trust-proxy");
    assert_non_null(warning);
    const char *second_warning = strstr(warning + 1, "--trust-proxy");
    assert_null(second_warning);
}

TEST(behind_a_trusted_proxy_a_client_cannot_choose_its_address) {
    start_server("--create-rate 1 --trust-proxy 1");
    assert_int_equal(create_for("192.0.2.8", "192.0.2.1").status, 201);
    assert_int_equal(create_for("192.0.2.9", "192.0.2.1").status, 429);
    assert_int_equal(create_for("192.0.2.1", "192.0.2.2").status, 201);
}

// Sends the start of a request, and then the drop every 50 ms, until the server hangs up.
static void assert_cut_off(const char *start, const char *drop) {
    int socket = socket_connect();
    socket_send(socket, start);
    for (int drops = 0; !socket_is_readable(socket, 50); drops++) {
        assert_in_range(drops, 0, 300);
        send(socket, drop, strlen(drop), MSG_NOSIGNAL);
    }
    assert_int_equal(socket_receive(socket, start).status, 0);
    close(socket);
}

TEST(idle_and_trickling_clients_are_cut_off) {
    start_server("--timeout 1");
    assert_cut_off("", "");
    assert_cut_off("GET /healthz HTTP/1.1\r\nX-A: ", " ");
    assert_cut_off("POST /games HTTP/1.1\r\nHost: test\r\nContent-Length: 4000\r\n\r\n", " ");
}

TEST(each_reply_restarts_the_timeout) {
    start_server("--timeout 2");
    int socket = socket_connect();
    for (int request = 0; request < 7; request++) {
        assert_int_equal(exchange(socket, health).status, 200);
        usleep(400000);
    }
    close(socket);
}

TEST(at_the_connection_limit_the_longest_idle_one_makes_room) {
    start_server("--max-connections 3");
    int oldest = socket_connect();
    int longest_idle = socket_connect();
    int youngest = socket_connect();
    assert_int_equal(exchange(longest_idle, health).status, 200);
    assert_int_equal(exchange(youngest, health).status, 200);
    assert_int_equal(exchange(oldest, health).status, 200);
    usleep(300000);

    int newcomer = socket_connect();
    assert_int_equal(exchange(newcomer, health).status, 200);
    assert_contains(process_read(server.err), "at the limit of 3 connections");
    assert_int_equal(socket_receive(longest_idle, health).status, 0);
    const int kept[] = {oldest, youngest, newcomer};
    EACH(socket, kept) {
        Reply reply = exchange(*socket, health);
        assert_int_equal(reply.status, 200);
        assert_string_not_equal(header(reply, "Connection"), "close");
        close(*socket);
    }
    close(longest_idle);
}

// Without eviction, each would keep its place for the 75 seconds of --timeout.
TEST(a_crowd_of_idle_or_stalled_clients_keeps_no_player_out) {
    enum { PAIRS = 80 };
    int stalled[PAIRS];
    int idle[PAIRS];
    start_server("--max-connections 4");
    for (int i = 0; i < PAIRS; i++) {
        stalled[i] = socket_connect();
        socket_send(stalled[i], "GET /healthz HT");
        idle[i] = socket_connect();
    }
    Reply crossed = play(new_game("UUU"), "UUU");
    assert_string_equal(string(crossed.json, "status"), "won");
    assert_in_range(number_of_connections(), 1, 4);
    for (int i = 0; i < PAIRS; i++) {
        close(stalled[i]);
        close(idle[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_body_over_4_kib_is_a_413),
        SERVER_TEST(a_declared_oversized_body_is_refused_before_it_is_sent),
        SERVER_TEST(a_client_that_sends_megabytes_before_it_reads_still_gets_its_413),
        SERVER_TEST(headers_have_room_for_cookies_and_then_a_limit),
        OWN_SERVER_TEST(headers_that_leave_no_room_for_the_reply_get_a_431_and_change_nothing),
        OWN_SERVER_TEST(the_create_rate_counts_good_creates_by_peer),
        OWN_SERVER_TEST(behind_a_trusted_proxy_a_client_cannot_choose_its_address),
        OWN_SERVER_TEST(idle_and_trickling_clients_are_cut_off),
        OWN_SERVER_TEST(each_reply_restarts_the_timeout),
        OWN_SERVER_TEST(at_the_connection_limit_the_longest_idle_one_makes_room),
        OWN_SERVER_TEST(a_crowd_of_idle_or_stalled_clients_keeps_no_player_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
