#include "metrics.h"
#include "routes.h"

#include "common/clock.h"
#include "common/log.h"

#include <inttypes.h>
#include <stdlib.h>

// These are the buckets' upper bounds, in microseconds. The last bucket has none.
static const int64_t bounds[LATENCY_BUCKETS - 1] = {100,   250,   500,    1000,   2500,    5000,
                                                    10000, 25000, 100000, 250000, 1000000, 5000000};

bool metrics_init(Metrics *metrics) {
    // Number 0 counts the requests that match no route.
    metrics->requests = calloc_or_log(routes_count() + 1, sizeof *metrics->requests);
    return metrics->requests != NULL;
}

void metrics_release(Metrics *metrics) {
    free(metrics->requests);
}

void metrics_count_request(Metrics *metrics, size_t route_number, int status) {
    if (status >= 0 && status < STATUS_LIMIT)
        metrics->requests[route_number].by_status[status]++;
}

void metrics_time_request(Metrics *metrics, int64_t microseconds) {
    int bucket = 0;
    while (bucket < LATENCY_BUCKETS - 1 && microseconds > bounds[bucket])
        bucket++;
    metrics->latencies[bucket]++;
    metrics->microseconds += (uint64_t)microseconds;
}

static void describe(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP %s %s\n", name, help);
    fprintf(out, "# TYPE %s %s\n", name, type);
}

static void write_gauge(FILE *out, const char *name, const char *help, int64_t value) {
    describe(out, name, "gauge", help);
    fprintf(out, "%s %" PRId64 "\n", name, value);
}

static void write_counter(FILE *out, const char *name, const char *help, uint64_t value) {
    describe(out, name, "counter", help);
    fprintf(out, "%s %" PRIu64 "\n", name, value);
}

static void write_requests(const Metrics *metrics, FILE *out) {
    const char *name = "bridge_http_requests_total";
    describe(out, name, "counter", "Requests answered, by route and status.");
    for (size_t route = 0; route <= routes_count(); route++) {
        for (int status = 0; status < STATUS_LIMIT; status++) {
            uint64_t count = metrics->requests[route].by_status[status];
            if (count > 0)
                fprintf(out, "%s{route=\"%s\",status=\"%d\"} %" PRIu64 "\n", name,
                        routes_name(route), status, count);
        }
    }
}

static void write_latencies(const Metrics *metrics, FILE *out) {
    const char *name = "bridge_http_request_duration_seconds";
    describe(out, name, "histogram",
             "Time from a request's first line to its reply being ready, less a watcher's wait.");
    uint64_t count = 0;
    for (int bucket = 0; bucket < LATENCY_BUCKETS; bucket++) {
        char bound[16] = "+Inf";
        if (bucket < LATENCY_BUCKETS - 1)
            snprintf(bound, sizeof bound, "%g", (double)bounds[bucket] / SECOND);
        count += metrics->latencies[bucket];
        fprintf(out, "%s_bucket{le=\"%s\"} %" PRIu64 "\n", name, bound, count);
    }
    fprintf(out, "%s_sum %.6f\n", name, (double)metrics->microseconds / SECOND);
    fprintf(out, "%s_count %" PRIu64 "\n", name, count);
}

static void write_store(Store *store, FILE *out) {
    int64_t live = (int64_t)store->count(store, clock_now());
    write_gauge(out, "bridge_games_live", "Unexpired games.", live);
    write_gauge(out, "bridge_games_max", "The value of --max-games.", store->config.max_games);
    write_gauge(out, "bridge_store_up", "1 while the store can be written.",
                store->failing ? 0 : 1);
    write_counter(out, "bridge_store_commits_total", "Commits to disk.", store->commits);
    write_counter(out, "bridge_store_changes_total", "Changes in those commits.", store->changes);
    write_counter(out, "bridge_store_failures_total", "Failed commits and queries.",
                  store->failures);
}

void metrics_write(const Metrics *metrics, const Gauges *gauges, FILE *out) {
    describe(out, "bridge_build_info", "gauge", "Always 1; the label gives the version.");
    fputs("bridge_build_info{version=\"" BRIDGE_GAME_VERSION "\"} 1\n", out);
    write_requests(metrics, out);
    write_latencies(metrics, out);
    write_gauge(out, "bridge_http_connections", "Open connections.", gauges->connections);
    write_gauge(out, "bridge_watchers_waiting", "Watchers who wait for news.",
                gauges->waiting_watchers);
    write_counter(out, "bridge_games_won_total", "Games won.", metrics->won);
    write_counter(out, "bridge_games_quit_total", "Games quit.", metrics->quit);
    write_store(gauges->store, out);
    write_counter(out, "bridge_access_log_dropped_total", "Access log lines that were not written.",
                  metrics->log_lines_dropped);
}
