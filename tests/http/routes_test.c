// Paths, methods, languages and CORS.
#include "http.h"

#include <sodium.h>

TEST(every_get_has_its_type_and_a_head) {
    const struct {
        const char *path, *type, *content;
    } rows[] = {
        {"/healthz", "application/json", "ok"},
        {"/readyz/", "application/json", "ok"},
        {"/metrics", "text/plain; version=0.0.4; charset=utf-8", "# TYPE"},
        {"/openapi.yaml", "application/yaml", "version: " BRIDGE_GAME_VERSION "\n"},
        {"/?from=mail", "text/html; charset=utf-8", "<!doctype html>"},
        {"/docs", "text/html; charset=utf-8", "<a href=\"./openapi.yaml\""},
        {"/assets/player.svg", "image/svg+xml", "<svg"},
        {"/assets/app.webmanifest", "application/manifest+json", "start_url"},
        {"/index.html", "text/html; charset=utf-8", "<meta property=\"og:description\""},
        {new_game("UUU"), "application/json", "playing"},
    };
    EACH(row, rows) {
        Reply replies[] = {get(row->path), call(row->path, .method = "HEAD")};
        assert_contains(replies[0].body, row->content);
        EACH(reply, replies) {
            assert_int_equal(reply->status, 200);
            assert_string_equal(header(*reply, "Content-Type"), row->type);
            assert_string_equal(header(*reply, "X-Content-Type-Options"), "nosniff");
        }
    }
}

TEST(only_an_asset_of_this_edition_may_be_cached) {
    const char *link = strstr(get("/").body, "href=\"assets/");
    const char *folder = text("/assets/%.12s", link + strlen("href=\"assets/"));
    Reply lasting = get(text("%s/player.svg", folder));
    assert_string_equal(lasting.body, get("/assets/player.svg").body);
    assert_string_equal(header(lasting, "Cache-Control"), "max-age=31536000, immutable");

    const char *missing[] = {"/assets/000000000000/player.svg", text("%s0/player.svg", folder),
                             text("%s/no.js", folder), text("%s/index.html", folder)};
    EACH(path, missing) {
        Reply reply = get(*path);
        check_problem(reply, 404, "route_not_found", *path);
        assert_string_equal(header(reply, "Cache-Control"), "no-store");
    }
    assert_string_equal(header(get("/assets/player.svg"), "Cache-Control"), "no-store");
}

TEST(an_unknown_path_is_a_404) {
    const char *paths[] = {"/game",         "/Games",     "/games//",           "//",
                           "/games//moves", "/healthz/x", "/games/x/moves/x",   "/healthz%00",
                           "/assets/no.js", "/assets",    "/assets/../healthz", "*",
                           "///games",      "//metrics"};
    EACH(path, paths)
        check_problem(get(*path), 404, "route_not_found", *path);
}

TEST(a_browser_gets_a_page_for_an_unknown_path_and_json_from_the_api) {
    const char *browser = "Accept: text/html,application/xhtml+xml,*/*;q=0.8";
    const char *pages[] = {"//", "/%23seed=a&size=3", "/INDEX.HTML%23watch=a"};
    EACH(path, pages)
        assert_string_equal(call(*path, .headers = {browser}).body, get("/index.html").body);
    Reply lost = call("/a/<b>/c", .headers = {browser});
    assert_int_equal(lost.status, 404);
    assert_contains(lost.body, "<a href=\"./../../\">");
    assert_null(strstr(lost.body, "<b>"));
    assert_problem(call("/games/x", .headers = {browser}), 404, "game_not_found");
    assert_problem(call("/a", .body = "{}", .headers = {browser}), 404, "route_not_found");
    const char *java = "Accept: text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2";
    assert_problem(call("/a", .headers = {java}), 404, "route_not_found");
}

// Returns the source by which a policy allows what lies between those two tags.
static const char *hash_source(const char *page, const char *opening, const char *closing) {
    const char *start = strstr(page, opening) + strlen(opening);
    uint8_t hash[crypto_hash_sha256_BYTES];
    char base64[64];
    crypto_hash_sha256(hash, (const uint8_t *)start, strstr(start, closing) - start);
    sodium_bin2base64(base64, sizeof base64, hash, sizeof hash, sodium_base64_VARIANT_ORIGINAL);
    return text("'sha256-%s'", base64);
}

TEST(a_pages_policy_allows_its_own_script_and_styles_alone) {
    const char *paths[] = {"/", "/docs"};
    EACH(path, paths) {
        Reply page = get(*path);
        const char *script = hash_source(page.body, "<script data-cfasync=\"false\">", "</script>");
        const char *styles = hash_source(page.body, "<style>", "</style>");
        assert_contains(header(page, "Content-Security-Policy"),
                        text("default-src 'none'; script-src %s; style-src %s;", script, styles));
    }
}

TEST(a_page_is_compressed_for_a_client_that_accepts_gzip) {
    const struct {
        const char *accepted, *encoding;
    } rows[] = {
        {"gzip, deflate, br", "gzip"},
        {"br;q=1.0, GZIP;q=0.5", "gzip"},
        {"*", "gzip"},
        {"gzip;q=0, *", ""},
        {"identity", ""},
        {"br", ""},
    };
    EACH(row, rows) {
        const char *accept = text("Accept-Encoding: %s", row->accepted);
        Reply reply = call("/index.html", .method = "HEAD", .headers = {accept});
        assert_string_equal(header(reply, "Content-Encoding"), row->encoding);
        assert_string_equal(header(reply, "Vary"), "Accept-Encoding");
    }
}

TEST(a_client_that_has_this_very_page_gets_a_304) {
    Reply page = get("/");
    const char *tag = header(page, "ETag");
    assert_string_equal(header(page, "Cache-Control"), "no-cache");
    const char *held[] = {tag, tag + strlen("W/"), text("\"other\", %s", tag), "*"};
    EACH(tags, held) {
        Reply reply =
            call("/", .headers = {text("If-None-Match: %s", *tags), "Accept-Encoding: gzip"});
        assert_int_equal(reply.status, 304);
        assert_string_equal(header(reply, "Content-Encoding"), "");
        assert_string_equal(header(reply, "Content-Type"), "");
        assert_string_equal(reply.body, "");
        assert_string_equal(header(reply, "ETag"), tag);
    }
    assert_int_equal(call("/docs", .headers = {text("If-None-Match: %s", tag)}).status, 200);
}

// All that this player knows is the server's address, and how to read.
TEST(following_the_errors_leads_to_a_win) {
    const char *routes = string(get("/play").json, "detail");
    assert_contains(routes, "POST /games {\"size\": 3}, POST /games/{id}/moves {\"move\": \"U\"}, "
                            "POST /games/{id}/retry {\"command\": \"R\"}, GET /games/{id}");
    assert_contains(get("/games").body, "It takes: POST");
    const char *example = printed(post("/games", "").json, "example");
    const char *id = string(post("/games", example).json, "id");
    assert_contains(post("/games/1/moves", "{\"move\":\"U\"}").body, "32 hexadecimal digits");
    assert_string_equal(string(post(text("/games/%s/quit", id), "").json, "detail"), routes);
    char sides[] = "UUU";
    int tile = 0;
    for (int turns = 0; tile < 3; turns++) {
        assert_in_range(turns, 0, 8);
        const char *moves = text("/games/%s/moves", id);
        const char *body = text("{\"move\":\"%c\"}", sides[tile]);
        Reply moved = post(moves, body);
        if (strcmp(string(moved.json, "status"), "fell") == 0) {
            Reply refused = post(moves, body);
            assert_contains(string(refused.json, "detail"),
                            "POST /games/{id}/retry with {\"command\": \"R\"}");
            post(text("/games/%s/retry", id), "{\"command\": \"R\"}");
            sides[tile] = 'D';
            tile = 0;
        } else {
            tile++;
        }
    }
    assert_string_equal(string(get(text("/games/%s", id)).json, "status"), "won");
}

TEST(a_wrong_method_is_a_405_with_allow) {
    const struct {
        const char *method, *path, *allowed;
    } rows[] = {
        {"GET", "/games", "POST, OPTIONS"},
        {"POST", "/games/x", "GET, HEAD, DELETE, OPTIONS"},
        {"PUT", "/games/x/moves", "POST, OPTIONS"},
        {"DELETE", "/games/x/retry", "POST, OPTIONS"},
        {"BREW", "/", "GET, HEAD, OPTIONS"},
    };
    EACH(row, rows) {
        Reply reply = call(row->path, .method = row->method);
        assert_problem(reply, 405, "method_not_allowed");
        assert_string_equal(header(reply, "Allow"), row->allowed);
    }
}

TEST(errors_follow_accept_language) {
    Reply english = call("/games", .body = "{}", .headers = {"Accept-Language: en, ko"});
    Reply korean = call("/games", .body = "{}",
                        .headers = {"Accept-Language: en;q=0.8", "accept-language: ko-KR"});
    assert_string_equal(header(english, "Content-Language"), "en");
    assert_string_equal(english.body,
                        "{\"title\":\"Bad Request\",\"status\":400,\"code\":\"invalid_size\","
                        "\"detail\":\"[ERROR] The bridge length must be a number from 3 to 20. A "
                        "correct body: {\\\"size\\\": 3}\",\"example\":{\"size\": 3}}\n");
    assert_string_equal(header(korean, "Content-Language"), "ko");
    assert_string_equal(string(korean.json, "detail"),
                        "[ERROR] 다리 길이는 3부터 20 사이의 숫자여야 합니다.");
}

TEST(a_preflight_is_a_204_for_any_id) {
    Reply reply =
        call("/games/unknown/moves", .method = "OPTIONS",
             .headers = {"Origin: http://a.example", "Access-Control-Request-Method: POST",
                         "Access-Control-Request-Headers: content-type,x-trace"});
    assert_int_equal(reply.status, 204);
    assert_string_equal(header(reply, "Access-Control-Allow-Origin"), "*");
    assert_string_equal(header(reply, "Access-Control-Allow-Methods"), "POST, OPTIONS");
    assert_string_equal(header(reply, "Access-Control-Allow-Headers"), "content-type,x-trace");
    assert_string_equal(header(reply, "Access-Control-Max-Age"), "86400");
    reply = call("/games", .method = "OPTIONS", .headers = {"Access-Control-Request-Headers: <b>"});
    assert_string_equal(header(reply, "Access-Control-Allow-Headers"), "Content-Type");
}

TEST(a_preflight_lets_a_mistyped_path_or_method_through_to_its_error) {
    const struct {
        const char *method, *path;
    } rows[] = {{"POST", "/game"}, {"POST", "/games/x/move"}, {"PUT", "/games"}};
    EACH(row, rows) {
        const char *wanted = text("Access-Control-Request-Method: %s", row->method);
        Reply reply = call(row->path, .method = "OPTIONS", .headers = {wanted});
        assert_int_equal(reply.status, 204);
        assert_string_equal(header(reply, "Access-Control-Allow-Methods"), row->method);
    }
    assert_problem(call("/game", .method = "OPTIONS"), 404, "route_not_found");
    Reply odd = call("/game", .method = "OPTIONS", .headers = {"Access-Control-Request-Method: <"});
    assert_problem(odd, 404, "route_not_found");
}

TEST(the_metrics_are_an_unknown_path_by_default) {
    start_server_by("\"$GAME\" serve --port 0 --store memory");
    const char *paths[] = {"/metrics", "/metrics/", "/metrics?x", "http://host/metrics"};
    EACH(path, paths) {
        check_problem(get(*path), 404, "route_not_found", *path);
        check_problem(post(*path, "{}"), 404, "route_not_found", *path);
    }
    assert_int_equal(get("/healthz").status, 200);
}

TEST(the_metrics_are_served_when_asked_for_and_not_forbidden) {
    const struct {
        const char *variables, *flags;
        int status;
    } rows[] = {
        {"", "--metrics", 200},
        {"BRIDGE_METRICS=1", "", 200},
        {"BRIDGE_NO_METRICS=0", "--metrics", 200},
        {"BRIDGE_NO_METRICS=0", "", 404},
        {"BRIDGE_NO_METRICS=1", "--metrics", 404},
        {"BRIDGE_METRICS=1", "--no-metrics", 404},
        {"", "--no-metrics --metrics", 404},
    };
    EACH(row, rows) {
        start_server_by(
            text("%s \"$GAME\" serve --port 0 --store memory %s", row->variables, row->flags));
        assert_int_equal(get("/metrics").status, row->status);
        stop_server(NULL);
    }
}

TEST(replies_and_errors_are_open_to_any_origin) {
    Reply replies[] = {post("/games", "{\"size\":3}"), get("/nowhere")};
    EACH(reply, replies) {
        assert_string_equal(header(*reply, "Access-Control-Allow-Origin"), "*");
        assert_string_equal(header(*reply, "Access-Control-Expose-Headers"),
                            "Location, Retry-After");
    }
}

TEST(listed_origins_match_exactly_and_refuse_nobody) {
    const struct {
        const char *origin, *allowed;
    } rows[] = {
        {"https://a.example", "https://a.example"},
        {"capacitor://localhost", "capacitor://localhost"},
        {"http://a.example", ""},
        {"https://a.example.org", ""},
        {"", ""},
    };
    start_server("--cors-origin https://a.example --cors-origin capacitor://localhost");
    EACH(row, rows) {
        Reply reply = call("/healthz", .headers = {text("Origin: %s", row->origin)});
        assert_int_equal(reply.status, 200);
        assert_string_equal(header(reply, "Access-Control-Allow-Origin"), row->allowed);
        assert_string_equal(header(reply, "Vary"), "Origin");
    }
}

static const char *credentials_allowed_for(const char *origin, const char *method) {
    Reply reply = call("/games/x", .method = method, .headers = {text("Origin: %s", origin)});
    return header(reply, "Access-Control-Allow-Credentials");
}

TEST(credentials_are_allowed_for_listed_origins_alone) {
    start_server("--cors-origin '*' --cors-origin https://a.example");
    assert_string_equal(credentials_allowed_for("https://a.example", "OPTIONS"), "true");
    assert_string_equal(credentials_allowed_for("https://a.example", "GET"), "true");
    assert_string_equal(credentials_allowed_for("https://b.example", "GET"), "");
    assert_string_equal(credentials_allowed_for("*", "GET"), "");
    stop_server(NULL);
    start_server("");
    assert_string_equal(credentials_allowed_for("https://a.example", "OPTIONS"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(every_get_has_its_type_and_a_head),
        SERVER_TEST(only_an_asset_of_this_edition_may_be_cached),
        SERVER_TEST(an_unknown_path_is_a_404),
        SERVER_TEST(following_the_errors_leads_to_a_win),
        SERVER_TEST(a_wrong_method_is_a_405_with_allow),
        SERVER_TEST(errors_follow_accept_language),
        SERVER_TEST(a_preflight_is_a_204_for_any_id),
        SERVER_TEST(a_preflight_lets_a_mistyped_path_or_method_through_to_its_error),
        OWN_SERVER_TEST(the_metrics_are_an_unknown_path_by_default),
        OWN_SERVER_TEST(the_metrics_are_served_when_asked_for_and_not_forbidden),
        SERVER_TEST(replies_and_errors_are_open_to_any_origin),
        OWN_SERVER_TEST(listed_origins_match_exactly_and_refuse_nobody),
        OWN_SERVER_TEST(credentials_are_allowed_for_listed_origins_alone),
        SERVER_TEST(a_browser_gets_a_page_for_an_unknown_path_and_json_from_the_api),
        SERVER_TEST(a_pages_policy_allows_its_own_script_and_styles_alone),
        SERVER_TEST(a_page_is_compressed_for_a_client_that_accepts_gzip),
        SERVER_TEST(a_client_that_has_this_very_page_gets_a_304),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
