#include "http.h"

#define SERVE "\"$GAME\" serve --store memory "

static void assert_refused(const char *command, int status, const char *cause) {
    Finished finished = run(command, "");
    assert_contains(finished.err, cause);
    assert_int_equal(finished.status, status);
    assert_string_equal(finished.out, "");
    assert_memory_equal(finished.err, "[ERROR] ", 8);
    assert_string_equal(strchr(finished.err, '\n'), "\n");
    assert_null(strstr(finished.err, "hunter2"));
}

TEST(help_and_version_exit_0) {
    Finished help = run("\"$GAME\" serve --help", "");
    assert_int_equal(help.status, 0);
    assert_contains(help.out, "--max-games N         unexpired games (1000000)\n");
    Finished version = run("\"$GAME\" --version", "");
    assert_int_equal(version.status, 0);
    assert_string_equal(version.out, "bridge-game " BRIDGE_GAME_VERSION "\n");
}

TEST(a_usage_error_is_one_line_that_names_the_cause_and_no_password) {
    const struct {
        const char *command, *cause;
    } rows[] = {
        {"\"$GAME\"", "a command is needed"},
        {"\"$GAME\" dance", "unknown command 'dance'"},
        {SERVE "--colour", "unknown option '--colour'"},
        {SERVE "--max-g 5", "unknown option '--max-g'"},
        {SERVE "'--a\nb'", "unknown option '--a b'"},
        {SERVE "--lang en", "unknown option '--lang'"},
        {SERVE "--port", "--port needs a value"},
        {SERVE "--store --access-log", "--store needs a value"},
        {SERVE "--port 65536", "--port must be a number from 0 to 65535"},
        {SERVE "--port=80x", "--port must be"},
        {SERVE "--threads 0", "--threads must be"},
        {SERVE "--ttl 0", "--ttl must be"},
        {SERVE "--timeout -1", "--timeout must be"},
        {SERVE "--max-games 4294967299", "--max-games must be"},
        {SERVE "--create-rate ''", "--create-rate must be"},
        {SERVE "--cors-origin https://a.example/", "trailing slash"},
        {SERVE "--store ''", "--store must be"},
        {SERVE "--store mysql://me:hunter2@db/games", "--store must be"},
        {SERVE "--store 'host=db password=hunter2'", "--store must be"},
        {SERVE "--stor=postgres://me:hunter2@db", "unknown option '--stor...'"},
        {SERVE "postgres://me:hunter2@db", "unknown option 'postgres...'"},
        {"BRIDGE_MAX_GAMES=lots " SERVE, "BRIDGE_MAX_GAMES must be"},
        {"BRIDGE_ACCESS_LOG=yes " SERVE, "BRIDGE_ACCESS_LOG must be 1, true, 0 or false"},
        {"PORT=http " SERVE, "] PORT must be"},
        {"\"$GAME\" play --lang fr", "--lang must be ko or en"},
        {"\"$GAME\" play --bridge udd", "--bridge must be"},
    };
    EACH(row, rows)
        assert_refused(row->command, 2, row->cause);
}

TEST(a_port_in_use_is_named) {
    assert_refused(text(SERVE "--port %d", server_port), 1,
                   text("127.0.0.1 port %d: Address already in use", server_port));
}

TEST(the_ready_line_gives_the_address_the_store_the_games_and_the_version) {
    const char *line = start_server_by(SERVE "--port 0");
    assert_string_equal(line, text("bridge-game: serving http://127.0.0.1:%d from memory with 0 "
                                   "games (version " BRIDGE_GAME_VERSION ")\n",
                                   server_port));
}

static bool has_ipv6(void) {
    return run("grep -q ' lo$' /proc/net/if_inet6", "").status == 0;
}

TEST(a_server_on_all_addresses_says_so_and_gives_one_that_opens) {
    const char *hosts[] = {"0.0.0.0", "::"};
    EACH(host, hosts) {
        if (!has_ipv6() && strchr(*host, ':'))
            skip();
        const char *line = start_server_by(text(SERVE "--port 0 --host %s", *host));
        assert_contains(line, "serving http://127.0.0.1:");
        assert_contains(line, "listening on all addresses");
        assert_int_equal(get("/healthz").status, 200);
        stop_server(NULL);
    }
}

TEST(options_with_no_command_mean_serve) {
    start_server_by("\"$GAME\" --access-log --store memory --port 0");
    assert_int_equal(get("/healthz").status, 200);
}

TEST(variables_set_options_and_flags_win) {
    start_server_by("BRIDGE_PORT=0 PORT=junk BRIDGE_STORE=memory BRIDGE_TTL= BRIDGE_MAX_GAMES=junk "
                    "BRIDGE_ALLOW_PRESET=true BRIDGE_ACCESS_LOG=0 \"$GAME\" serve --max-games=1");
    new_game("UUU");
    assert_problem(post("/games", "{\"size\":3}"), 503, "server_full");
    assert_string_equal(process_read(server.out), "");
}

TEST(a_list_variable_has_commas_and_a_flag_replaces_it) {
    const char *command = "BRIDGE_CORS_ORIGIN='http://a.example, http://b.example' " SERVE;
    Call from_b = {.path = "/healthz", .headers = {"Origin: http://b.example"}};
    start_server_by(text("%s --port 0", command));
    assert_string_equal(header(http_call(from_b), "Access-Control-Allow-Origin"),
                        "http://b.example");
    stop_server(NULL);
    start_server_by(text("%s --port 0 --cors-origin http://c.example", command));
    assert_string_equal(header(http_call(from_b), "Access-Control-Allow-Origin"), "");
}

TEST(the_port_that_kubernetes_injects_gives_way_to_plain_port) {
    assert_contains(start_server_by("BRIDGE_PORT=tcp://127.0.0.1:80 PORT=0 " SERVE), "warning");
    assert_int_not_equal(server_port, 8080);
}

TEST(a_host_is_an_address_or_a_name) {
    const struct {
        const char *host, *url;
    } rows[] = {
        {"localhost", "http://"},
        {"127.0.0.2", "http://127.0.0.2:"},
        {"::1", "http://[::1]:"},
        {"[::1]", "http://[::1]:"},
    };
    EACH(row, rows) {
        if (!has_ipv6() && strchr(row->host, ':'))
            skip();
        assert_contains(start_server_by(text(SERVE "--port 0 --host '%s'", row->host)), row->url);
        const char *health =
            text("BRIDGE_HOST='%s' PORT=%d \"$GAME\" health", row->host, server_port);
        assert_int_equal(run(health, "").status, 0);
        stop_server(NULL);
    }
}

TEST(health_fails_for_a_frozen_server_and_for_none) {
    const char *health = text("\"$GAME\" health --host 127.0.0.1 --port %d", server_port);
    assert_int_equal(run(health, "").status, 0);
    freeze_server();
    assert_refused(health, 1, "did not answer");
    stop_server(NULL);
    assert_refused(health, 1, "Connection refused");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_exit_0),
        cmocka_unit_test(a_usage_error_is_one_line_that_names_the_cause_and_no_password),
        SERVER_TEST(a_port_in_use_is_named),
        OWN_SERVER_TEST(the_ready_line_gives_the_address_the_store_the_games_and_the_version),
        OWN_SERVER_TEST(a_server_on_all_addresses_says_so_and_gives_one_that_opens),
        OWN_SERVER_TEST(options_with_no_command_mean_serve),
        OWN_SERVER_TEST(variables_set_options_and_flags_win),
        OWN_SERVER_TEST(a_list_variable_has_commas_and_a_flag_replaces_it),
        OWN_SERVER_TEST(the_port_that_kubernetes_injects_gives_way_to_plain_port),
        OWN_SERVER_TEST(a_host_is_an_address_or_a_name),
        SERVER_TEST(health_fails_for_a_frozen_server_and_for_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
