// The counters behind /metrics. Every label comes from a table here, never from a request.
#pragma once

#include "status.h"

#include "bridge/store.h"

#include <stdio.h>

enum { LATENCY_BUCKETS = 13, ROUTE_LIMIT = 32 };

typedef struct {
    _Atomic(const char *) routes[ROUTE_LIMIT]; // each is set when it is first counted
    _Atomic uint64_t requests[ROUTE_LIMIT][STATUS_COUNT];
    _Atomic uint64_t latencies[LATENCY_BUCKETS];
    _Atomic uint64_t microseconds;
    _Atomic uint64_t won, quit;
    _Atomic uint64_t log_lines_dropped;
} Metrics;

void metrics_count_request(Metrics *metrics, size_t route, const char *name, int status);
void metrics_time_request(Metrics *metrics, int64_t microseconds);
// Prometheus text.
void metrics_write(const Metrics *metrics, Store *store, int connections, FILE *out);
