// The counters behind /metrics. Every label comes from a table of ours, never from a request.
#pragma once

#include "store/store.h"

#include <stdio.h>

enum { LATENCY_BUCKETS = 13, STATUS_LIMIT = 600 };

typedef struct {
    _Atomic uint64_t by_status[STATUS_LIMIT];
} RouteCounts;

typedef struct {
    RouteCounts *requests; // by the route's number
    _Atomic uint64_t latencies[LATENCY_BUCKETS];
    _Atomic uint64_t microseconds;
    _Atomic uint64_t won;
    _Atomic uint64_t quit;
    _Atomic uint64_t log_lines_dropped;
} Metrics;

// What is measured elsewhere, at the moment of writing.
typedef struct {
    Store *store;
    int connections;
    int waiting_watchers;
} Gauges;

// `metrics` must be zeroed. Logs one line and returns false if out of memory.
bool metrics_init(Metrics *metrics);
void metrics_release(Metrics *metrics);

void metrics_count_request(Metrics *metrics, size_t route_number, int status);
void metrics_time_request(Metrics *metrics, int64_t microseconds);
// Writes Prometheus text.
void metrics_write(const Metrics *metrics, const Gauges *gauges, FILE *out);
