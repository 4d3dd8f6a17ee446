#include "routes.h"
#include "handlers.h"

#include "common/text.h"

#include <string.h>

// The first pattern that fits a path takes it, so a plain segment stands above one in braces.
static const Route routes[] = {
    {
        .method = "POST",
        .pattern = "/games",
        .handle = games_create,
        .is_for_players = true,
        .reads_body = true,
        .members = {"size", "seed", "bridge"},
        .examples = {[SPELLING_JSON] = "{\"size\": 3}", [SPELLING_FORM] = "size=3"},
    },
    {
        .method = "POST",
        .pattern = "/games/{id}/moves",
        .handle = games_move,
        .is_for_players = true,
        .reads_body = true,
        .members = {"move", "version"},
        .examples = {[SPELLING_JSON] = "{\"move\": \"U\"}", [SPELLING_FORM] = "move=U"},
    },
    {
        .method = "POST",
        .pattern = "/games/{id}/retry",
        .handle = games_retry_or_quit,
        .is_for_players = true,
        .reads_body = true,
        .members = {"command", "version"},
        .examples = {[SPELLING_JSON] = "{\"command\": \"R\"}", [SPELLING_FORM] = "command=R"},
    },
    {.method = "GET", .pattern = "/games/{id}", .handle = games_read, .is_for_players = true},
    {.method = "DELETE", .pattern = "/games/{id}", .handle = games_delete, .is_for_players = true},
    {
        .method = "POST",
        .pattern = "/games/{id}/watch",
        .handle = watching_make_token,
        .is_for_players = true,
        .reads_body = true,
        // A form cannot be without a field.
        .examples = {[SPELLING_JSON] = "{}"},
    },
    {.method = "GET",
     .pattern = "/watch/{token}",
     .handle = watching_watch,
     .is_for_players = true},
    {.method = "GET", .pattern = "/healthz", .handle = service_show_health},
    {.method = "GET", .pattern = "/readyz", .handle = service_show_readiness},
    // A proxy's rule that keeps /metrics private may not know of //metrics.
    {.method = "GET",
     .pattern = "/metrics",
     .handle = service_show_metrics,
     .refuses_doubled_slash = true},
    {.method = "GET", .pattern = "/openapi.yaml", .handle = files_show_openapi},
    {.method = "GET",
     .pattern = "/",
     .handle = pages_show_welcome_or_game,
     .refuses_doubled_slash = true},
    {.method = "GET", .pattern = "/index.html", .handle = pages_show_game},
    {.method = "GET", .pattern = "/docs", .handle = pages_show_docs},
    {.method = "GET", .pattern = "/assets/{name}", .handle = files_show_asset},
    {.method = "GET", .pattern = "/assets/{edition}/{name}", .handle = files_show_lasting_asset},
};

// Returns whether the path is the pattern, with or without a slash after it. It notes the segment
// that stands for the pattern's last braces.
static bool match_pattern(const char *pattern, const char *path, Match *match) {
    // The page is "/" already, and behind a second slash it is not found.
    bool may_end_in_slash = pattern[1] != '\0';
    while (*pattern != '\0') {
        if (*pattern == '{') {
            match->parameter = path;
            match->parameter_length = strcspn(path, "/");
            if (match->parameter_length == 0)
                return false;
            path += match->parameter_length;
            pattern = strchr(pattern, '}') + 1;
        } else if (*pattern == *path) {
            pattern++;
            path++;
        } else {
            return false;
        }
    }
    if (*path == '/' && may_end_in_slash)
        path++;
    return *path == '\0';
}

// HTTP/1.1 must accept a whole URL in the place of the path.
static const char *without_origin(const char *target) {
    if (*target == '/')
        return target;
    if (strncasecmp(target, "http://", 7) != 0 && strncasecmp(target, "https://", 8) != 0)
        return target;
    const char *host = strstr(target, "//") + 2;
    const char *path = strchr(host, '/');
    return path ? path : "/";
}

Match routes_match(const char *path) {
    const char *as_sent = without_origin(path);
    // A client whose base URL ends in a slash sends "//games".
    const char *undoubled = strncmp(as_sent, "//", 2) == 0 ? as_sent + 1 : as_sent;
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        Match match = {.first_route = &routes[i], .number = i + 1};
        const char *candidate = routes[i].refuses_doubled_slash ? as_sent : undoubled;
        if (match_pattern(routes[i].pattern, candidate, &match))
            return match;
    }
    return (Match){0};
}

// Returns the next row with the same pattern, or NULL.
static const Route *next_method(const Route *route) {
    for (const Route *next = route + 1; next < routes + COUNT_OF(routes); next++) {
        if (strcmp(next->pattern, route->pattern) == 0)
            return next;
    }
    return NULL;
}

const Route *routes_find(const Match *match, const char *method) {
    // A HEAD gets the reply to a GET, and libmicrohttpd leaves the body out.
    const char *wanted = strcmp(method, "HEAD") == 0 ? "GET" : method;
    for (const Route *route = match->first_route; route; route = next_method(route)) {
        if (strcmp(route->method, wanted) == 0)
            return route;
    }
    return NULL;
}

size_t routes_count(void) {
    return COUNT_OF(routes);
}

const Route *routes_row(size_t number) {
    return &routes[number - 1];
}

const char *routes_name(size_t number) {
    return number == 0 ? "unmatched" : routes_row(number)->pattern;
}

const char *routes_add_allow(const Match *match, Reply *reply) {
    char methods[64] = "";
    for (const Route *route = match->first_route; route; route = next_method(route)) {
        const char *allowed = strcmp(route->method, "GET") == 0 ? "GET, HEAD" : route->method;
        size_t length = strlen(methods);
        snprintf(methods + length, sizeof methods - length, "%s, ", allowed);
    }
    return reply_format_header(reply, "Allow", "%sOPTIONS", methods);
}

void routes_list(FILE *out, Spelling spelling) {
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        const Route *route = &routes[i];
        if (!route->is_for_players)
            continue;
        fprintf(out, "%s%s %s", separator, route->method, route->pattern);
        bool has_members = route->members[0] != NULL;
        if (has_members)
            fprintf(out, " %s", route->examples[spelling]);
        separator = ", ";
    }
}
