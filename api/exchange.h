// What a handler works with.
#pragma once

#include "guards/rate.h"
#include "metrics.h"
#include "server.h"
#include "token.h"

#include "common/problem.h"
#include "http/http.h"

#include <cjson/cJSON.h>
#include <stdio.h>

// What all requests share.
typedef struct {
    const ServerConfig *config;
    Store *store;
    const HttpServer *http; // It is NULL where there are no sockets.
    Metrics metrics;
    RateLimit rate;
    atomic_int waiting_watchers;
    int max_watchers;
    atomic_bool has_warned_of_proxy;
    _Atomic int64_t full_warning_due;
    _Atomic int64_t rate_warning_due;
} Api;

typedef struct Exchange Exchange;

// Fills in the reply, or asks the store, or returns what is wrong.
typedef Problem Handler(Exchange *exchange);

enum { MEMBER_LIMIT = 4 };

// One row of the table in routes.c.
typedef struct {
    const char *method;
    const char *pattern; // A part in braces stands for any segment.
    Handler *handle;
    bool is_for_players;                  // A 404 lists it.
    bool reads_body;                      // The body must be a JSON object, or a form.
    const char *members[MEMBER_LIMIT];    // the members that such a body may have
    const char *examples[SPELLING_COUNT]; // a correct body, for errors to show
    bool refuses_doubled_slash;           // Other routes are found behind "//" too.
} Route;

// Where a request's path has led.
typedef struct {
    const Route *first_route; // the first row whose pattern matched, or NULL
    size_t number;            // that row's number, from 1, or 0 if none matched
    // This is the segment in the place of the last braces. Like the path, it is gone after a wait.
    const char *parameter;
    size_t parameter_length;
} Match;

// What a browser may do with its copy of a reply.
typedef enum { CACHING_NONE, CACHING_REVALIDATED, CACHING_FOR_GOOD } Caching;

// One request on its way to a reply.
struct Exchange {
    Api *api;
    Request *request;
    Reply *reply;
    const char *method; // This is for the log, and is never the client's own text.
    Match match;
    const Route *route;
    cJSON *body; // It is NULL once the handler has first returned.
    Caching caching;

    StoreOp op;
    bool has_id;     // `op.record.id` is set. At first it comes from the path.
    bool is_waiting; // The store has the operation.
    bool waits_long;
    Handler *resume; // what goes on once the store has answered

    // A watcher's wait for news is no measure of the server's speed.
    int64_t watch_started_at;
    int64_t time_watching;

    char token[TOKEN_TEXT_SIZE]; // the one that was in the path, or that has been made
    char subject[64];            // what a problem's text leads up to
};

// Gives `exchange->op` to the store, and goes on in `then` once it has its result.
Problem exchange_ask(Exchange *exchange, StoreVerb verb, Handler *then);
// The same, for the game whose id is in the path.
Problem exchange_ask_about_game(Exchange *exchange, StoreVerb verb, Handler *then);

// Makes a token for watching the game that the store has returned.
const char *exchange_make_token(Exchange *exchange);

// A body that is written with fprintf and the like.
typedef struct {
    FILE *out;
    char *text;
    size_t size;
} TextBody;

// Returns false if memory has run out. Otherwise exchange_answer_text must follow.
bool exchange_open_text(TextBody *body);
Problem exchange_answer_text(Exchange *exchange, int status, const char *type, TextBody *body);

// Returns the problem, if any, that the store's result means.
Problem exchange_outcome(Exchange *exchange);
