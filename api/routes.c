#include "routes.h"
#include "handlers.h"

#include <string.h>

static const char *const patterns[PATH_COUNT + 1] = {
    [PATH_MOVES] = "/games/{id}/moves",
    [PATH_RETRY] = "/games/{id}/retry",
    [PATH_GAMES] = "/games",
    [PATH_GAME] = "/games/{id}",
    [PATH_HEALTH] = "/healthz",
    [PATH_READY] = "/readyz",
    [PATH_METRICS] = "/metrics",
    [PATH_OPENAPI] = "/openapi.yaml",
    [PATH_PAGE] = "/",
    [PATH_ASSET] = "/assets/{name}",
    [PATH_COUNT] = "unmatched",
};

#define TAKES(a, b) (1U << MEMBER_##a | 1U << MEMBER_##b)

static const Route routes[] = {
    {"POST", PATH_MOVES, TAKES(MOVE, VERSION), "{\"move\": \"U\"}", prepare_move, answer_game},
    {"POST", PATH_RETRY, TAKES(COMMAND, VERSION), "{\"command\": \"R\"}", prepare_command,
     answer_game},
    {"POST", PATH_GAMES, TAKES(SIZE, BRIDGE), "{\"size\": 3}", prepare_create, answer_game},
    {"GET", PATH_GAME, .prepare = prepare_read, .answer = answer_game},
    {"DELETE", PATH_GAME, .prepare = prepare_delete, .answer = answer_game},
    {"GET", PATH_HEALTH, .answer = answer_health},
    {"GET", PATH_READY, .answer = answer_ready},
    {"GET", PATH_METRICS, .answer = answer_metrics},
    {"GET", PATH_OPENAPI, .answer = answer_openapi},
    {"GET", PATH_PAGE, .answer = answer_page},
    {"GET", PATH_ASSET, .answer = answer_asset},
};

static bool matches(const char *pattern, const char *text, PathParameter *parameter) {
    *parameter = (PathParameter){0};
    while (*pattern) {
        if (*pattern == '{') {
            *parameter = (PathParameter){text, strcspn(text, "/")};
            if (parameter->length == 0)
                return false;
            text += parameter->length;
            pattern = strchr(pattern, '}') + 1;
        } else if (*pattern++ != *text++) {
            return false;
        }
    }
    // The page takes no second slash: its relative URLs would all miss.
    return !*text || (strcmp(text, "/") == 0 && text[-1] != '/');
}

Path path_match(const char *text, PathParameter *parameter) {
    if (strncasecmp(text, "http://", 7) == 0) // the absolute form, which HTTP/1.1 must accept
        text = strchr(text + 7, '/') ? strchr(text + 7, '/') : "/";
    Path path = 0;
    while (path < PATH_COUNT && !matches(patterns[path], text, parameter))
        path++;
    return path;
}

const char *path_pattern(Path path) {
    return patterns[path];
}

char *path_methods(Path path, char *out) {
    char *end = out;
    for (const Route *route = routes; route < routes + COUNT_OF(routes); route++)
        if (route->path == path)
            end = stpcpy(stpcpy(end, route->method),
                         strcmp(route->method, "GET") == 0 ? ", HEAD, " : ", ");
    stpcpy(end, "OPTIONS");
    return out;
}

const Route *route_find(Path path, const char *method) {
    static const Route preflight = {"OPTIONS", .answer = answer_preflight};
    if (strcmp(method, "HEAD") == 0)
        method = "GET"; // libmicrohttpd leaves the body out
    for (const Route *route = routes; route < routes + COUNT_OF(routes); route++)
        if (route->path == path && strcmp(route->method, method) == 0)
            return route;
    return strcmp(method, preflight.method) == 0 ? &preflight : NULL;
}
