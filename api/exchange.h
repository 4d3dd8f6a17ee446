// What a handler works with. A route is one row in its group's table, beside its handler.
#pragma once

#include "guards/rate.h"
#include "metrics.h"
#include "json/write.h"

#include "bridge/http.h"
#include "bridge/problem.h"
#include "bridge/server.h"

#include <cjson/cJSON.h>

typedef struct {
    const ServerConfig *config;
    Store *store;
    const HttpServer *http; // NULL where there are no sockets
    Metrics metrics;
    atomic_int watcher_places; // how many more may wait
    atomic_bool warned_of_proxy;
    _Atomic int64_t full_warning_due;
    RateLimit rate;
} Api;

typedef struct Exchange Exchange;

// Fills in the reply, or asks the store, or returns what is wrong.
typedef Problem Handler(Exchange *exchange);

// A table of these ends with a NULL method. Rows with the same pattern stand together.
typedef struct {
    const char *method;
    const char *pattern; // its one part in braces stands for any segment
    Handler *handle;
    const char *example;    // a correct body; with none, the body is not read
    const char *members[4]; // those that the body may have
    bool exact;             // it is not found behind a doubled slash
} Route;

// Where a request's path has led.
typedef struct {
    const Route *routes; // the first row with the pattern that matched, or NULL
    size_t number;       // of that row, from 1; 0 if none matched
    // The segment in the place of the braces. Like the path, it is not there after a wait.
    const char *parameter;
    size_t length;
} Match;

// One request on its way to a reply.
struct Exchange {
    Api *api;
    Request *request;
    Reply *reply;
    const char *method; // for the log: never the client's own text
    Match match;
    const Route *route;
    cJSON *body; // until the handler first returns
    StoreOp op;
    bool has_id;      // `op.record.id` is set: at first, from the path
    Handler *waiting; // what goes on once the store has answered
    bool waits_long;
    char subject[64]; // what a problem's text leads up to
};

// Gives `exchange->op` to the store, and goes on in `then` once it has its result.
Problem exchange_ask(Exchange *exchange, StoreVerb verb, Handler *then);
// Makes the JSON the reply's body.
Problem exchange_answer(Exchange *exchange, int status, Json json);
// The problem, if any, that the store's result means.
Problem exchange_outcome(Exchange *exchange);
