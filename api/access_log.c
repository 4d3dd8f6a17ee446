// No text of the client's reaches the log: a path holds a game's id or a token, which are secrets.
#include "access_log.h"
#include "guards/client.h"
#include "routes.h"
#include "json/write.h"

#include "common/clock.h"
#include "common/log.h"
#include "common/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *access_log_method(const char *method) {
    static const char *const known[] = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (strcmp(method, known[i]) == 0)
            return known[i];
    }
    return "OTHER";
}

void access_log_write(const Exchange *exchange, Problem problem, int64_t microseconds) {
    Api *api = exchange->api;
    struct in6_addr address = client_address(exchange->request, api->config->trust_proxy);
    char time[CLOCK_TEXT_SIZE];
    char client[INET6_ADDRSTRLEN];
    char start_of_id[sizeof "0f8c1c5a"];
    clock_write(clock_now(), time);
    client_format(&address, client);
    text_from_bytes(start_of_id, exchange->op.record.id, 4);
    LogEntry entry = {
        .time = time,
        .client = client,
        .method = exchange->method,
        .route = routes_name(exchange->match.number),
        .game = exchange->has_id ? start_of_id : NULL,
        .status = exchange->reply->status,
        .code = problem_info(problem).code,
        .microseconds = microseconds,
    };
    Json line = json_log_entry(&entry);
    bool written = false;
    if (line.text)
        written = log_write(STDOUT_FILENO, line.text, line.size);
    if (!written)
        api->metrics.log_lines_dropped++;
    free(line.text);
}
