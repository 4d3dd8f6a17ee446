// A libFuzzer target for all that the server parses itself, through to the reply.
//
// An input is seven lines: method, path, query, Accept-Language, X-Forwarded-For,
// Access-Control-Request-Headers, and then the body. The fifth is Host, X-Forwarded-Prefix and
// X-Forwarded-Proto too, and the sixth is Accept too. As from curl, every body has a form's type.
// "@" in a path stands for a live game's id or, under /watch, for its token.
#include "../../api/api.h"
#include "../../api/token.h"

#include "common/clock.h"
#include "common/text.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static void require(bool condition) {
    if (!condition)
        abort();
}

static Api *api;
static iconv_t decoder;

static void set_up(void) {
    static const ServerConfig config = {
        .create_rate = 100,
        .trust_proxy = 2,
        .access_log = true,
        .allow_preset = true,
        .metrics = true,
    };
    require(sodium_init() >= 0);
    require(freopen("/dev/null", "w", stdout) != NULL);
    api = api_create(&config, store_open(&(StoreConfig){"memory", .ttl = 60, .max_games = 2}));
    decoder = iconv_open("UTF-32LE", "UTF-8");
}

static StoreOp perform(StoreVerb verb, Record record, char action) {
    StoreOp op = {
        .verb = verb, .now = clock_now(), .record = record, .turn = {action, ANY_VERSION}};
    store_submit(api->store, &op);
    return op;
}

static void require_utf8(const char *text, size_t size) {
    char decoded[4 * BODY_LIMIT];
    size_t room = sizeof decoded;
    char *end = decoded;
    require(iconv(decoder, (char **)&text, &size, &end, &room) == 0);
}

// A line that is to be pasted must mean nothing to a shell, beyond its words.
static void check_text(const Reply *reply) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                " -.:/=_~[]\"";
    const char *text = reply->body;
    require_utf8(text, reply->body_size);
    bool says_error = strncmp(text, "[ERROR] ", strlen("[ERROR] ")) == 0;
    require(says_error == (reply->status >= 400));
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        require(*byte == '\n' || (*byte >= ' ' && *byte != 0x7F));
        require(byte[0] != 0xC2 || byte[1] >= 0xA0);
    }
    for (const char *line = strstr(text, "\ncurl "); line; line = strstr(line + 1, "\ncurl "))
        require(strspn(line + 1, plain) == strcspn(line + 1, "\n"));
}

static void check_reply(const Reply *reply) {
    require(reply->status != 500);
    for (size_t i = 0; i < reply->header_count; i++) {
        const char *value = reply->headers[i].value;
        require(value[0] != '\0');
        require(strpbrk(value, "\r\n") == NULL);
        if (strcmp(value, "text/plain; charset=utf-8") == 0)
            check_text(reply);
    }
    if (!reply->allocated || *reply->body != '{')
        return;
    require_utf8(reply->body, reply->body_size);
    cJSON *json = cJSON_ParseWithLength(reply->body, reply->body_size);
    const char *detail = cJSON_GetStringValue(cJSON_GetObjectItem(json, "detail"));
    bool is_error = reply->status >= 400;
    bool says_error = detail && strncmp(detail, "[ERROR] ", strlen("[ERROR] ")) == 0;
    require(json != NULL);
    require(is_error == says_error);
    cJSON_Delete(json);
}

static char *next_line(char **at, char *end) {
    char *line = *at;
    char *line_end = memchr(line, '\n', (size_t)(end - line));
    *at = line_end ? line_end + 1 : end;
    if (line_end)
        *line_end = '\0';
    return line;
}

static void read_query(Request *request, char *query) {
    while (query) {
        char *parameter = strsep(&query, "&");
        const char *name = strsep(&parameter, "=");
        request_add_query(request, name, parameter);
    }
}

// Returns the path, to be freed.
static char *read_request(Request *request, char *at, char *end, const Record *game) {
    char key[TOKEN_TEXT_SIZE];
    char *path = NULL;
    request->method = next_line(&at, end);
    const char *given = next_line(&at, end);
    if (strstr(given, "/watch/@"))
        token_make(key, game->id, api->store->secret);
    else
        text_from_bytes(key, game->id, ID_SIZE);
    const char *mark = strchr(given, '@');
    int length;
    if (mark)
        length = asprintf(&path, "%.*s%s%s", (int)(mark - given), given, key, mark + 1);
    else
        length = asprintf(&path, "%s", given);
    require(length >= 0);
    request->path = path;
    read_query(request, next_line(&at, end));
    request_add_header(request, "Accept-Language", next_line(&at, end));
    const char *forwarded = next_line(&at, end);
    request_add_header(request, "X-Forwarded-For", forwarded);
    request_add_header(request, "X-Forwarded-Prefix", forwarded);
    request_add_header(request, "X-Forwarded-Proto", forwarded);
    request_add_header(request, "Host", forwarded);
    const char *list = next_line(&at, end);
    request_add_header(request, "Access-Control-Request-Headers", list);
    request_add_header(request, "Accept", list);
    request_add_header(request, "Content-Type", "application/x-www-form-urlencoded");
    size_t half = (size_t)(end - at) / 2;
    request_add_body(request, at, half);
    request_add_body(request, at + half, (size_t)(end - at) - half);
    return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!api)
        set_up();
    Record game = perform(STORE_CREATE, record_preset((Bridge){.sides = 1, .size = 3}), 0).record;
    bool has_fallen = size % 2 == 1;
    game = perform(STORE_PLAY, game, has_fallen ? 'D' : 'U').record;
    char *input = calloc(size + 1, 1);
    require(input != NULL);
    memcpy(input, data, size);
    Exchange exchange = {0};
    Request request = {0};
    char *path = read_request(&request, input, input + size, &game);
    Reply reply;
    reply_init(&reply);
    require(api_handle(api, &request, &exchange, &reply) == HTTP_ANSWERED);
    check_reply(&reply);

    StoreOp last = perform(STORE_DELETE, game, 0);
    bool is_untouched = last.outcome == OUTCOME_CHANGED && last.record.version == game.version;
    if (reply.status >= 400)
        require(is_untouched);
    perform(STORE_DELETE, exchange.op.record, 0);
    free(reply.allocated);
    request_release(&request);
    free(path);
    free(input);
    return 0;
}
