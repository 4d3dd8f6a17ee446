// No text of the client's reaches the log: a path holds a game's id, which is a secret.
#include "access_log.h"
#include "guards/client.h"

#include "bridge/clock.h"
#include "bridge/log.h"

#include <string.h>
#include <unistd.h>

static const char *known_method(const char *method) {
    static const char *const known[] = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp(method, known[i]) == 0)
            return known[i];
    return "OTHER";
}

static const char *short_id(const Exchange *exchange, int status, char *out) {
    uint8_t id[ID_SIZE];
    if (status == 201)
        return text_from_bytes(out, exchange->op.record.id, 4);
    if (text_to_bytes(id, ID_SIZE, exchange->parameter.text, exchange->parameter.length))
        return text_from_bytes(out, id, 4);
    return NULL;
}

void access_log_write(Api *api, const Exchange *exchange, int status, int64_t microseconds) {
    struct in6_addr address = client_address(&exchange->request, api->config->trust_proxy);
    char client[INET6_ADDRSTRLEN];
    char game[sizeof "0f8c1c5a"];
    char line[JSON_LIMIT];
    LogEntry entry = {.time = clock_format(clock_now()),
                      .client = client_format(&address, client),
                      .method = known_method(exchange->request.method),
                      .route = path_pattern(exchange->path),
                      .game = short_id(exchange, status, game),
                      .code = problem_info(exchange->problem)->code,
                      .status = status,
                      .microseconds = microseconds};
    if (!log_write(STDOUT_FILENO, line, json_write_log_entry(line, &entry)))
        api->metrics.log_lines_dropped++;
}
