// The counters behind /metrics. Every label comes from a table here, never from a request.
#pragma once

#include "routes.h"
#include "status.h"

#include "bridge/store.h"

#include <stdio.h>

enum { LATENCY_BUCKETS = 13 };

typedef struct {
    _Atomic uint64_t requests[PATH_COUNT + 1][STATUS_COUNT];
    _Atomic uint64_t latencies[LATENCY_BUCKETS];
    _Atomic uint64_t microseconds;
    _Atomic uint64_t won, quit;
    _Atomic uint64_t log_lines_dropped;
    atomic_int connections;
} Metrics;

void metrics_count_request(Metrics *metrics, Path path, int status, int64_t microseconds);
// Prometheus text.
void metrics_write(const Metrics *metrics, Store *store, FILE *out);
