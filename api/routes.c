#include "routes.h"

#include "bridge/text.h"

#include <string.h>

typedef struct {
    const Route *routes;
    bool is_for_players;
} RouteGroup;

static const RouteGroup groups[] = {
    {.routes = game_routes, .is_for_players = true},
    {.routes = watching_routes, .is_for_players = true},
    {.routes = service_routes},
    {.routes = file_routes},
};

// Returns whether the path is the pattern, with or without a slash after it. It notes the segment
// that stands for the pattern's braces.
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
    size_t number = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const Route *route = groups[i].routes; route->method; route++) {
            number++;
            Match match = {.first_route = route, .number = number};
            const char *candidate = route->refuses_doubled_slash ? as_sent : undoubled;
            if (match_pattern(route->pattern, candidate, &match))
                return match;
        }
    }
    return (Match){0};
}

// Returns the next row with the same pattern, or NULL.
static const Route *next_method(const Route *route) {
    const Route *next = route + 1;
    if (!next->method || strcmp(next->pattern, route->pattern) != 0)
        return NULL;
    return next;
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
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const Route *route = groups[i].routes; route->method; route++)
            count++;
    }
    return count;
}

const char *routes_name(size_t number) {
    size_t counted = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const Route *route = groups[i].routes; route->method; route++) {
            counted++;
            if (counted == number)
                return route->pattern;
        }
    }
    return "unmatched";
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

void routes_list(FILE *out) {
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (!groups[i].is_for_players)
            continue;
        for (const Route *route = groups[i].routes; route->method; route++) {
            fprintf(out, "%s%s %s", separator, route->method, route->pattern);
            bool has_members = route->members[0] != NULL;
            if (has_members)
                fprintf(out, " %s", route->example);
            separator = ", ";
        }
    }
}
