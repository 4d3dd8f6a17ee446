#include "routes.h"

#include "bridge/text.h"

#include <string.h>

static const struct {
    const Route *routes;
    bool for_players;
} groups[] = {
    {game_routes, true}, {watching_routes, true}, {service_routes, false}, {file_routes, false}};

static bool matches(const char *pattern, const char *path, Match *match) {
    const char *start = path;
    while (*pattern) {
        if (*pattern == '{') {
            match->parameter = path;
            if ((match->length = strcspn(path, "/")) == 0)
                return false;
            path += match->length;
            pattern = strchr(pattern, '}') + 1;
        } else if (*pattern++ != *path++) {
            return false;
        }
    }
    // The page takes no second slash: its relative URLs would all miss.
    return !*path || (strcmp(path, "/") == 0 && path > start + 1);
}

// HTTP/1.1 must accept the absolute form.
static const char *without_origin(const char *path) {
    if (*path == '/' ||
        (strncasecmp(path, "http://", 7) != 0 && strncasecmp(path, "https://", 8) != 0))
        return path;
    const char *slash = strchr(strstr(path, "//") + 2, '/');
    return slash ? slash : "/";
}

Match routes_match(const char *path) {
    path = without_origin(path);
    bool doubled = path[0] == '/' && path[1] == '/'; // by a base URL that ends in a slash
    size_t number = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (const Route *route = groups[i].routes; route->method; route++) {
            Match match = {route, .number = ++number};
            if (matches(route->pattern, path + (doubled && !route->exact), &match))
                return match;
        }
    return (Match){0};
}

static bool is_matched(const Match *match, const Route *route) {
    return route == match->routes ||
           (route->method && strcmp(route->pattern, match->routes->pattern) == 0);
}

const Route *routes_find(const Match *match, const char *method) {
    if (strcmp(method, "HEAD") == 0)
        method = "GET"; // libmicrohttpd leaves the body out
    for (const Route *route = match->routes; is_matched(match, route); route++)
        if (strcmp(route->method, method) == 0)
            return route;
    return NULL;
}

const char *routes_name(const Match *match) {
    return match->routes ? match->routes->pattern : "unmatched";
}

const char *routes_allow(const Match *match, Reply *reply) {
    char methods[64] = "";
    char *end = methods;
    for (const Route *route = match->routes; is_matched(match, route); route++)
        end = stpcpy(stpcpy(end, route->method), strcmp(route->method, "GET") ? ", " : ", HEAD, ");
    return reply_format_header(reply, "Allow", "%sOPTIONS", methods);
}

void routes_list(FILE *out) {
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (const Route *route = groups[i].routes; groups[i].for_players && route->method;
             route++) {
            fprintf(out, "%s%s %s", separator, route->method, route->pattern);
            if (route->members[0])
                fprintf(out, " %s", route->example);
            separator = ", ";
        }
}
