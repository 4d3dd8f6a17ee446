// Who gets text, and the address that is printed for them.
#include "http.h"

#define TEXT "Accept: text/plain"
#define CURL "User-Agent: curl/8.5.0"
#define PLACEHOLDER "http://your-server.invalid/games"

static bool is_text(Reply reply) {
    return strcmp(header(reply, "Content-Type"), "text/plain; charset=utf-8") == 0;
}

TEST(the_welcome_is_for_terminals_and_for_whoever_asks_for_text) {
    const struct {
        const char *agent, *accept;
        bool is_welcomed;
    } rows[] = {
        {CURL, "Accept: */*", true},
        {CURL, "Accept:", true},
        {CURL, "Accept: text/html;q=0, */*", true},
        {"User-Agent: Wget/1.21.3", "Accept: */*", true},
        {"User-Agent: Wget", "Accept:", true},
        {"User-Agent: HTTPie/3.2.1", "Accept: */*", true},
        {"User-Agent: xh/0.24.1", "Accept: */*", true},
        {"User-Agent: Mozilla/5.0 (Windows NT 10.0) WindowsPowerShell/5.1.19041", "Accept:", true},
        {"User-Agent: Mozilla/5.0 (Linux; en-US) PowerShell/7.5.0", "Accept:", true},
        {"User-Agent: okhttp/4.12.0", TEXT, true},
        {"User-Agent: HTTPie/3.2.1", "Accept: text/html", false},
        {"User-Agent: xhr-poller/1.0", "Accept: */*", false},
        {CURL, "Accept: application/xml, TEXT/HTML;q=0.9", false},
        {"User-Agent: Slackbot-LinkExpanding 1.0", "Accept: */*", false},
        {"User-Agent: facebookexternalhit/1.1 libcurl/8.5.0", "Accept: */*", false},
        {"User-Agent:", "Accept: application/json, text/plain, */*", false},
    };
    EACH(row, rows) {
        Reply reply = call("/", .headers = {row->agent, row->accept});
        assert_int_equal(is_text(reply), row->is_welcomed);
        assert_contains(header(reply, "Vary"), "Accept, ");
        assert_contains(header(reply, "Vary"), "User-Agent");
        Reply page = call("/index.html", .headers = {row->agent, row->accept});
        assert_contains(page.body, "<!doctype html>");
    }
}

TEST(the_welcome_is_short_and_ends_in_the_line_that_starts_a_game) {
    Reply english = call("/", .headers = {CURL, "Host: localhost:8080"});
    assert_contains(english.body, " http://localhost:8080/\n");
    assert_contains(english.body, " http://localhost:8080/docs\n");
    assert_string_equal(memrchr(english.body, '\n', strlen(english.body) - 1),
                        "\ncurl -H Accept:text/plain http://localhost:8080/games -d size=5\n");
    Reply korean = call("/", .headers = {CURL, "Accept-Language: ko"});
    assert_contains(korean.body, "-H Accept-Language:ko ");
    assert_contains(header(korean, "Vary"), "Accept-Language");
    assert_in_range(strlen(english.body), 1, 1499);
    assert_in_range(strlen(korean.body), 1, 1499);
}

TEST(the_cure_for_powershell_is_in_the_part_of_the_welcome_that_it_shows) {
    const char *languages[] = {"Accept-Language: en", "Accept-Language: ko"};
    EACH(language, languages) {
        Reply welcome = call("/", .headers = {CURL, *language});
        assert_contains(text("%.200s", welcome.body), "Remove-Item alias:curl\n");
    }
}

// At any hour, the date in one of these two zones is not that of UTC.
TEST(the_welcome_offers_the_bridge_of_the_date_in_utc) {
    const char *zones[] = {"EAST-14", "WEST+12"};
    const char *line_for_today = "echo /games -d size=10 -d seed=$(date -uI)";
    EACH(zone, zones) {
        stop_server(NULL);
        setenv("TZ", *zone, 1);
        start_server("");
        const char *before = run(line_for_today, "").out;
        const char *welcome = call("/", .headers = {CURL}).body;
        const char *after = run(line_for_today, "").out;
        assert_true(strstr(welcome, before) || strstr(welcome, after));
        assert_contains(welcome, "UTC");
    }
    unsetenv("TZ");
}

TEST(a_game_is_text_only_if_nothing_else_is_accepted) {
    const char *game = new_game("UUU");
    const char *only_text[] = {"text/plain", "Text/Plain; charset=utf-8", "text/plain, */*;q=0",
                               " text/plain;q=0.5 ,"};
    const char *others[] = {"*/*",    "application/json, text/plain, */*", "text/plain, */*;q=0.01",
                            "text/*", "text/plain;charset=utf-8;q=0",      "text/plainer",
                            ","};
    EACH(accept, only_text)
        assert_true(is_text(call(game, .headers = {text("Accept: %s", *accept)})));
    EACH(accept, others)
        assert_non_null(call(game, .headers = {CURL, text("Accept: %s", *accept)}).json);
}

static void assert_printed(Reply welcome, const char *url) {
    assert_contains(welcome.body, text("\ncurl -H Accept:text/plain %s -d size=5\n", url));
}

TEST(a_plain_host_is_printed) {
    const char *hosts[] = {"localhost", "Bridge.Example-1.com:65535", "192.0.2.1:80", "example."};
    EACH(host, hosts) {
        Reply welcome = call("/", .headers = {TEXT, text("Host: %s", *host)});
        assert_printed(welcome, text("http://%s/games", *host));
    }
    assert_printed(call("/", .headers = {TEXT, "Host: [::1]:8080"}), "\"http://[::1]:8080/games\"");
}

TEST(any_other_host_gives_a_placeholder) {
    const char *hosts[] = {"a;id",
                           "a b",
                           "$(id)",
                           "`id`",
                           "a|b",
                           "a&b",
                           "a/b",
                           "a@b",
                           "a'b",
                           "a\"b",
                           "a\\b",
                           "%PATH%",
                           "-K",
                           ".",
                           "a,b",
                           "a:",
                           "a:0",
                           "a:65536",
                           "a:80;id",
                           "a:000080",
                           "[::1",
                           "[::1]x",
                           "[$(id)]",
                           "[::1%lo]",
                           "[]",
                           "다리",
                           "a\x1B[2J",
                           "bridge_game",
                           repeated("a", 254)};
    EACH(host, hosts)
        assert_printed(call("/", .headers = {TEXT, text("Host: %s", *host)}), PLACEHOLDER);
    assert_printed(call("/", .headers = {TEXT, "Host:"}, .http_1_0 = true), PLACEHOLDER);
}

static Reply forwarded(const char *proto, const char *prefix) {
    return call("/", .headers = {TEXT, "Host: example.com", text("X-Forwarded-Proto: %s", proto),
                                 text("X-Forwarded-Prefix: %s", prefix)});
}

TEST(https_is_always_believed_and_a_prefix_only_if_trusted_and_plain) {
    assert_printed(forwarded("https", "/bridge"), "https://example.com/games");
    stop_server(NULL);
    start_server("--trust-proxy 1");
    assert_printed(forwarded("https", "/bridge"), "https://example.com/bridge/games");
    assert_printed(forwarded("HTTPS, http", "/a/b/"), "https://example.com/a/b/games");
    const char *unsafe[] = {"/a;id", "/$(id)", "/a b", "//evil", "/..", "https;id", "file"};
    EACH(value, unsafe)
        assert_printed(forwarded(*value, *value), "http://example.com/games");
}

TEST(no_control_character_of_a_clients_comes_back) {
    const char *bodies[] = {"a%1B%5B2J=1", "a%C2%9B2J=1", "a%0D%7F2J=1", "{\"a\\u009b2J\":1}"};
    const char *accepts[] = {TEXT, "Accept: */*"};
    EACH(body, bodies) {
        EACH(accept, accepts) {
            Reply reply = call("/games", .body = *body, .headers = {*accept});
            assert_contains(reply.body, "2J");
            assert_null(strpbrk(reply.body, "\x1B\r\x7F\x9B"));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(the_welcome_is_for_terminals_and_for_whoever_asks_for_text),
        SERVER_TEST(the_welcome_is_short_and_ends_in_the_line_that_starts_a_game),
        SERVER_TEST(the_cure_for_powershell_is_in_the_part_of_the_welcome_that_it_shows),
        SERVER_TEST(the_welcome_offers_the_bridge_of_the_date_in_utc),
        SERVER_TEST(a_game_is_text_only_if_nothing_else_is_accepted),
        SERVER_TEST(a_plain_host_is_printed),
        SERVER_TEST(any_other_host_gives_a_placeholder),
        SERVER_TEST(https_is_always_believed_and_a_prefix_only_if_trusted_and_plain),
        SERVER_TEST(no_control_character_of_a_clients_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
