#include "http.h"

#include <curl/curl.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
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
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)(strcmp(call->method, "HEAD") == 0));
    if (call->http_1_0)
        curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_0);
    if (call->body) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, call->body);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE,
                         (long)(call->body_size ? call->body_size : strlen(call->body)));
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
    size_t sizes[2];
    FILE *streams[] = {open_memstream(&head, &sizes[0]), open_memstream(&body, &sizes[1])};
    set_up(curl, &call);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, streams[0]);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, streams[1]);
    CURLcode result = curl_easy_perform(curl);
    curl_slist_free_all(headers);
    fclose(streams[0]);
    fclose(streams[1]);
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
    setsockopt(made, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){20, 0}, sizeof(struct timeval));
    setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    assert_int_equal(connect(made, (struct sockaddr *)&address, sizeof address), 0);
    return made;
}

void socket_send(int socket, const char *data) {
    assert_int_equal(send(socket, data, strlen(data), MSG_NOSIGNAL), strlen(data));
}

Reply socket_receive(int socket, const char *request) {
    char head[4096] = "";
    ssize_t size;
    while ((size = recv(socket, head, sizeof head - 1, MSG_PEEK)) > 0 && !strstr(head, "\r\n\r\n"))
        usleep(1000);
    if (size <= 0) {
        assert_false(size < 0 && errno == EAGAIN); // neither a reply nor a close
        return (Reply){0, "", "", NULL};
    }
    size = recv(socket, head, strstr(head, "\r\n\r\n") + 4 - head, 0);
    Reply reply = {strtol(head + strlen("HTTP/1.1"), NULL, 10), text("%.*s", (int)size, head), "",
                   NULL};
    size = strtol(header(reply, "Content-Length"), NULL, 10);
    char *body = keep(calloc(size + 1, 1));
    assert_true(size == 0 || recv(socket, body, size, MSG_WAITALL) == size);
    reply.body = body;
    reply.json = parsed(body);
    char *rest = text("%s", request);
    const char *method = strsep(&rest, " ");
    note(method, strsep(&rest, " "), reply);
    return reply;
}

const char *written_post(const char *path, const char *body) {
    return text("POST %s HTTP/1.1\r\nHost: test\r\nContent-Length: %zu\r\n\r\n%s", path,
                strlen(body), body);
}

const char *header(Reply reply, const char *name) {
    const char *line = strcasestr(reply.head, text("\r\n%s: ", name));
    if (!line)
        return "";
    line += strlen(name) + 4;
    return text("%.*s", (int)strcspn(line, "\r"), line);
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
    return text("{\"%s\":\"%c\"%s}", strchr("RQ", action) ? "command" : "move", action,
                version < 0 ? "" : text(",\"version\":%d", version));
}

Reply act(const char *game, char action, int version) {
    return post(action_path(game, action), action_body(action, version));
}

Reply play(const char *game, const char *actions) {
    Reply reply = get(game);
    for (; *actions; actions++) {
        reply = act(game, *actions, -1);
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
