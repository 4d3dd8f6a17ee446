// The handlers that speak of the service itself.
#include "guards/cors.h"
#include "handlers.h"

Problem answer_preflight(Api *api, Exchange *exchange, Reply *reply) {
    reply_add_header(reply, "Allow", path_methods(exchange->path, reply->allow));
    cors_preflight(&exchange->request, reply->allow, reply);
    return PROBLEM_NONE;
}

Problem answer_health(Api *api, Exchange *exchange, Reply *reply) {
    static const char body[] = "{\"status\":\"ok\"}\n";
    reply_set_body(reply, 200, "application/json", body, sizeof body - 1);
    return PROBLEM_NONE;
}

Problem answer_ready(Api *api, Exchange *exchange, Reply *reply) {
    return api->store->failing ? PROBLEM_STORE_UNAVAILABLE : answer_health(api, exchange, reply);
}

Problem answer_metrics(Api *api, Exchange *exchange, Reply *reply) {
    size_t size = 0;
    FILE *out = open_memstream(&reply->allocated, &size);
    if (!out)
        return PROBLEM_INTERNAL;
    metrics_write(&api->metrics, api->store, out);
    bool cut_short = ferror(out);
    if (fclose(out) != 0 || cut_short)
        return PROBLEM_INTERNAL;
    reply_set_body(reply, 200, "text/plain; version=0.0.4; charset=utf-8", reply->allocated, size);
    return PROBLEM_NONE;
}
