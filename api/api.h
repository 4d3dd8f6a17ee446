// The API without its sockets: a plain request in, a plain reply out.
//
//     if (api_prepare(api, exchange))
//         submit exchange->op to the store, and wait for it;
//     api_answer(api, exchange, &reply);
#pragma once

#include "guards/rate.h"
#include "metrics.h"
#include "routes.h"

#include "bridge/server.h"

struct Api {
    const ServerConfig *config;
    Store *store;
    Metrics metrics;
    atomic_bool warned_of_proxy;
    _Atomic int64_t full_warning_due;
    RateLimit rate;
};

// One request on its way to a reply. The caller zeroes it and fills in the first two.
struct Exchange {
    Request request;
    int64_t started_at; // in clock_ticks
    Path path;
    PathParameter parameter;
    const Route *route;
    StoreOp op;
    Problem problem;
    char subject[48]; // the member that `problem` is about
    int retry_after;  // in seconds, for a 429
};

// NULL if out of memory. It is released with free.
Api *api_create(const ServerConfig *config, Store *store);

// Returns whether `exchange->op` is to go to the store.
bool api_prepare(Api *api, Exchange *exchange);
// The reply points into the request, and needs reply_release.
void api_answer(Api *api, Exchange *exchange, Reply *reply);
