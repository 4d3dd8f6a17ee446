// Requests to the test's server. Every reply is also noted in $REPLY_LOG, a folder that
// tests/manual/schema.test.js checks against openapi.yaml.
#pragma once

#include "process.h"

#include <cjson/cJSON.h>

typedef struct {
    long status;
    const char *head, *body;
    const cJSON *json; // NULL unless the body is JSON
} Reply;

typedef struct {
    const char *method; // POST if there is a body, else GET
    const char *path;
    const char *body;
    size_t body_size; // if the body has a NUL in it
    const char *headers[4];
    bool http_1_0;
} Call;

// Through libcurl.
Reply http_call(Call call);
#define call(...) http_call((Call){.path = __VA_ARGS__})
#define get(at) call(at)
#define post(at, json) call(at, .body = (json))

// Through a plain socket, for what libcurl will not do.
int socket_connect(void);
void socket_send(int socket, const char *data);
// Waits for a reply or a hang-up, and returns whether one came in time.
bool socket_is_readable(int socket, int milliseconds);
// Reads one reply to the request that began with `request`. Its status is 0 if the server hung up.
Reply socket_receive(int socket, const char *request);
const char *written_post(const char *path, const char *body);

// "" if there is no such header or string, and -1 if there is no such number.
const char *header(Reply reply, const char *name);
const char *string(const cJSON *object, const char *name);
int number(const cJSON *object, const char *name);
// A value as JSON, or "" if it is absent.
const char *printed(const cJSON *object, const char *name);
const cJSON *parsed(const char *json);

// Creates a game on that bridge, and returns its path.
const char *new_game(const char *bridge);
enum { NO_VERSION = -1 };
// Sends U, D, R or Q.
Reply act(const char *game, char action, int version);
const char *action_path(const char *game, char action);
const char *action_body(char action, int version);
// Sends each action, expects a 200 for each, and returns the last reply.
Reply play(const char *game, const char *actions);

void check_problem(Reply reply, int status, const char *code, const char *about);
#define assert_problem(reply, status, code) check_problem(reply, status, code, #reply)
