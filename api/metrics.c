#include "metrics.h"

#include "bridge/clock.h"
#include "bridge/text.h"

#include <assert.h>
#include <inttypes.h>

// In microseconds. The last bucket has no bound.
static const int64_t bounds[LATENCY_BUCKETS - 1] = {100,   250,   500,    1000,   2500,    5000,
                                                    10000, 25000, 100000, 250000, 1000000, 5000000};

void metrics_count_request(Metrics *metrics, size_t route, const char *name, int status) {
    assert(route < ROUTE_LIMIT);
    if (!metrics->routes[route])
        metrics->routes[route] = name;
    metrics->requests[route][status_index(status)]++;
}

void metrics_time_request(Metrics *metrics, int64_t microseconds) {
    int bucket = 0;
    while (bucket < LATENCY_BUCKETS - 1 && microseconds > bounds[bucket])
        bucket++;
    metrics->latencies[bucket]++;
    metrics->microseconds += (uint64_t)microseconds;
}

static void describe(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_requests(const Metrics *metrics, FILE *out) {
    const char *name = "bridge_http_requests_total";
    describe(out, name, "counter", "Requests answered, by route and status.");
    for (int route = 0; route < ROUTE_LIMIT; route++)
        for (int status = 0; status < STATUS_COUNT; status++) {
            uint64_t count = metrics->requests[route][status];
            if (count > 0)
                fprintf(out, "%s{route=\"%s\",status=\"%d\"} %" PRIu64 "\n", name,
                        metrics->routes[route], statuses[status].code, count);
        }
}

static void write_latencies(const Metrics *metrics, FILE *out) {
    const char *name = "bridge_http_request_duration_seconds";
    uint64_t count = 0;
    describe(out, name, "histogram", "Time from a request's first line to its reply being ready.");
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

void metrics_write(const Metrics *metrics, Store *store, int connections, FILE *out) {
    const struct {
        const char *name, *type, *help;
        uint64_t value;
    } plain[] = {
        {"bridge_http_connections", "gauge", "Open connections.", (uint64_t)connections},
        {"bridge_games_live", "gauge", "Unexpired games.", store->count(store, clock_now())},
        {"bridge_games_max", "gauge", "The value of --max-games.",
         (uint64_t)store->config.max_games},
        {"bridge_games_won_total", "counter", "Games won.", metrics->won},
        {"bridge_games_quit_total", "counter", "Games quit.", metrics->quit},
        {"bridge_store_up", "gauge", "1 while the store can be written.", !store->failing},
        {"bridge_store_commits_total", "counter", "Commits to disk.", store->commits},
        {"bridge_store_changes_total", "counter", "Changes in those commits.", store->changes},
        {"bridge_store_failures_total", "counter", "Failed commits and queries.", store->failures},
        {"bridge_access_log_dropped_total", "counter", "Access log lines that were not written.",
         metrics->log_lines_dropped},
    };
    describe(out, "bridge_build_info", "gauge", "Always 1; the label gives the version.");
    fputs("bridge_build_info{version=\"" BRIDGE_GAME_VERSION "\"} 1\n", out);
    write_requests(metrics, out);
    write_latencies(metrics, out);
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        describe(out, plain[i].name, plain[i].type, plain[i].help);
        fprintf(out, "%s %" PRIu64 "\n", plain[i].name, plain[i].value);
    }
}
