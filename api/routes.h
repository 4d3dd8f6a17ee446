// The route table, which gives dispatch, the 405 and its Allow, and the names in logs and metrics.
#pragma once

#include "../src/http/reply.h"
#include "json/members.h"

typedef struct Api Api;
typedef struct Exchange Exchange;

typedef enum {
    PATH_MOVES,
    PATH_RETRY,
    PATH_GAMES,
    PATH_GAME,
    PATH_HEALTH,
    PATH_READY,
    PATH_METRICS,
    PATH_OPENAPI,
    PATH_PAGE,
    PATH_ASSET,
    PATH_COUNT, // also: no path matched
} Path;

// The part of a path that stands where its pattern has braces.
typedef struct {
    const char *text;
    size_t length;
} PathParameter;

// A handler is two halves, with the store between them. Either may refuse.
typedef struct {
    const char *method;
    Path path;
    unsigned members;    // the set that its body takes; with none, the body is not read
    const char *example; // a correct body
    // Request to store operation. NULL for a route that needs no store.
    Problem (*prepare)(Api *api, Exchange *exchange, Members *members);
    // Finished operation to reply.
    Problem (*answer)(Api *api, Exchange *exchange, Reply *reply);
} Route;

Path path_match(const char *text, PathParameter *parameter);
const char *path_pattern(Path path);
// Writes the methods that the path takes, as Allow lists them, and returns `out`.
char *path_methods(Path path, char *out);
const Route *route_find(Path path, const char *method);
