#include "http.h"

#include <curl/curl.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

const cJSON *parsed(const char *json) {
    cJSON *value = cJSON_Parse(json);
    return value ? keep(value) : NULL;
}

static void note(const char *method, const char *path, Reply reply) {
    static FILE *log;
    if (!getenv("REPLY_LOG"))
        return;
    if (!log)
        log = fopen(text("%s/%d.jsonl", getenv("REPLY_LOG"), getpid()), "ae");
    assert_non_null(log);
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "method", method);
    cJSON_AddStringToObject(entry, "path", path);
    cJSON_AddNumberToObject(entry, "status", (double)reply.status);
    cJSON_AddStringToObject(entry, "head", reply.head);
    cJSON_AddStringToObject(entry, "body", reply.body);
    fprintf(log, "%s\n", (char *)keep(cJSON_PrintUnformatted(entry)));
    fflush(log);
    cJSON_Delete(entry);
}

static void set_up(CURL *curl, const Call *call) {
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_URL, text("http://127.0.0.1:%d", server_port));
    curl_easy_setopt(curl, CURLOPT_REQUEST_TARGET, call->path);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, 20L);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, call->method);
    if (strcmp(call->method, "HEAD") == 0)
        curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
    if (call->http_1_0)
        curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_0);
    if (call->body) {
        size_t size = call->body_size > 0 ? call->body_size : strlen(call->body);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, call->body);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, (long)size);
    }
}

Reply http_call(Call call) {
    static CURL *curl;
    if (!curl)
        curl = curl_easy_init();
    if (!call.method)
        call.method = call.body ? "POST" : "GET";
    struct curl_slist *headers = NULL;
    EACH(line, call.headers)
        if (*line)
            headers = curl_slist_append(headers, *line);
    char *head;
    char *body;
    size_t head_size;
    size_t body_size;
    FILE *head_stream = open_memstream(&head, &head_size);
    FILE *body_stream = open_memstream(&body, &body_size);
    set_up(curl, &call);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, head_stream);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body_stream);
    CURLcode result = curl_easy_perform(curl);
    curl_slist_free_all(headers);
    fclose(head_stream);
    fclose(body_stream);
    Reply reply = {.head = keep(head), .body = keep(body), .json = parsed(body)};
    if (result != CURLE_OK)
        fail_msg("%s %s: %s", call.method, call.path, curl_easy_strerror(result));
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
    note(call.method, call.path, reply);
    return reply;
}

int socket_connect(void) {
    int made = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(server_port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct timeval timeout = {.tv_sec = 20};
    int on = 1;
    setsockopt(made, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    assert_int_equal(connect(made, (struct sockaddr *)&address, sizeof address), 0);
    return made;
}

void socket_send(int socket, const char *data) {
    assert_int_equal(send(socket, data, strlen(data), MSG_NOSIGNAL), strlen(data));
}

bool socket_is_readable(int socket, int milliseconds) {
    struct pollfd polled = {.fd = socket, .events = POLLIN};
    return poll(&polled, 1, milliseconds) > 0;
}

static const char *receive_exactly(int socket, size_t size) {
    char *received = keep(calloc(size + 1, 1));
    if (size > 0)
        assert_int_equal(recv(socket, received, size, MSG_WAITALL), size);
    return received;
}

// Takes a reply's head and nothing after it. Returns NULL if the server hung up.
static const char *receive_head(int socket) {
    const char *blank_line = "\r\n\r\n";
    for (;;) {
        char arrived[4096] = "";
        ssize_t size = recv(socket, arrived, sizeof arrived - 1, MSG_PEEK);
        if (size < 0 && errno == EAGAIN)
            fail_msg("the server neither replied nor hung up");
        if (size <= 0)
            return NULL;
        const char *end = strstr(arrived, blank_line);
        if (end)
            return receive_exactly(socket, end - arrived + strlen(blank_line));
        usleep(1000);
    }
}

Reply socket_receive(int socket, const char *request) {
    const char *head = receive_head(socket);
    if (!head)
        return (Reply){.status = 0, .head = "", .body = ""};
    Reply reply = {.head = head};
    reply.status = strtol(head + strlen("HTTP/1.1"), NULL, 10);
    long length = strtol(header(reply, "Content-Length"), NULL, 10);
    reply.body = receive_exactly(socket, length);
    reply.json = parsed(reply.body);

    char *words = text("%s", request);
    const char *method = strsep(&words, " ");
    const char *path = strsep(&words, " ");
    note(method, path, reply);
    return reply;
}

const char *written_post(const char *path, const char *body) {
    return text("POST %s HTTP/1.1\r\nHost: test\r\nContent-Length: %zu\r\n\r\n%s", path,
                strlen(body), body);
}

const char *header(Reply reply, const char *name) {
    const char *label = text("\r\n%s: ", name);
    const char *line = strcasestr(reply.head, label);
    if (!line)
        return "";
    const char *value = line + strlen(label);
    return keep(strndup(value, strcspn(value, "\r")));
}

const char *string(const cJSON *object, const char *name) {
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, name));
    return value ? value : "";
}

int number(const cJSON *object, const char *name) {
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, name);
    return cJSON_IsNumber(value) ? value->valueint : -1;
}

const char *printed(const cJSON *object, const char *name) {
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, name);
    return value ? keep(cJSON_PrintUnformatted(value)) : "";
}

const char *new_game(const char *bridge) {
    Reply reply = post("/games", text("{\"bridge\":\"%s\"}", bridge));
    assert_int_equal(reply.status, 201);
    return header(reply, "Location");
}

const char *action_path(const char *game, char action) {
    return text("%s/%s", game, strchr("RQ", action) ? "retry" : "moves");
}

const char *action_body(char action, int version) {
    const char *name = strchr("RQ", action) ? "command" : "move";
    if (version == NO_VERSION)
        return text("{\"%s\":\"%c\"}", name, action);
    return text("{\"%s\":\"%c\",\"version\":%d}", name, action, version);
}

Reply act(const char *game, char action, int version) {
    return post(action_path(game, action), action_body(action, version));
}

Reply play(const char *game, const char *actions) {
    Reply reply = get(game);
    for (const char *action = actions; *action; action++) {
        reply = act(game, *action, NO_VERSION);
        assert_int_equal(reply.status, 200);
    }
    return reply;
}

void check_problem(Reply reply, int status, const char *code, const char *about) {
    if (reply.status != status || number(reply.json, "status") != status ||
        strcmp(string(reply.json, "code"), code) != 0)
        fail_msg("%s: expected %d %s, got %ld %s", about, status, code, reply.status, reply.body);
    assert_string_equal(header(reply, "Content-Type"), "application/problem+json; charset=utf-8");
    assert_memory_equal(string(reply.json, "detail"), "[ERROR] ", 8);
    assert_int_equal(cJSON_HasObjectItem(reply.json, "game"), status == 409);
}
