#include "bridge/http.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

static const char *const header_names[HEADER_COUNT] = {
    [HEADER_ACCEPT_LANGUAGE] = "Accept-Language",
    [HEADER_CONTENT_ENCODING] = "Content-Encoding",
    [HEADER_FORWARDED_FOR] = "X-Forwarded-For",
    [HEADER_FORWARDED_PREFIX] = "X-Forwarded-Prefix",
    [HEADER_ORIGIN] = "Origin",
    [HEADER_REQUESTED_HEADERS] = "Access-Control-Request-Headers",
};

// Most names already differ in their first letter, which saves the call.
static bool is_named(const char *name, const char *known) {
    return (*name | 0x20) == (*known | 0x20) && strcasecmp(name, known) == 0;
}

static bool append(Request *request, char **text, size_t length, const char *data, size_t size) {
    char *longer = realloc(*text, length + size + 1);
    if (!longer) {
        request->out_of_memory = true;
        return false;
    }
    *(char *)mempcpy(longer + length, data, size) = '\0';
    *text = longer;
    return true;
}

void request_add_header(Request *request, const char *name, const char *value) {
    if (is_named(name, "Content-Length") && strtoull(value, NULL, 10) > BODY_LIMIT)
        request->too_large = true;
    RequestHeader header = 0;
    while (header < HEADER_COUNT && !is_named(name, header_names[header]))
        header++;
    if (header == HEADER_COUNT)
        return;
    char **text = &request->headers[header];
    if (*text)
        append(request, text, strlen(*text), ",", 1);
    append(request, text, *text ? strlen(*text) : 0, value, strlen(value));
}

// Text with a %00 is left as it was sent, since the NUL would cut it short.
static void add_query_part(Request *request, const char *text) {
    if (!append(request, &request->query, request->query_size, text, strlen(text)))
        return;
    char *part = request->query + request->query_size;
    request->query_size += 1 + (strstr(part, "%00") ? strlen(part) : MHD_http_unescape(part));
}

void request_add_query(Request *request, const char *name, const char *value) {
    add_query_part(request, name);
    add_query_part(request, value ? value : "");
}

char *request_query(const Request *request, const char *name) {
    for (size_t at = 0; at < request->query_size && !request->out_of_memory;) {
        char *value = strchr(request->query + at, '\0') + 1;
        if (is_named(request->query + at, name))
            return value;
        at = (size_t)(strchr(value, '\0') + 1 - request->query);
    }
    return NULL;
}

void request_add_body(Request *request, const char *data, size_t size) {
    if (request->too_large || size > BODY_LIMIT - request->body_size) {
        free(request->body);
        request->body = NULL;
        request->body_size = 0;
        request->too_large = true;
    } else if (append(request, &request->body, request->body_size, data, size)) {
        request->body_size += size;
    }
}

void request_release(Request *request) {
    for (RequestHeader header = 0; header < HEADER_COUNT; header++)
        free(request->headers[header]);
    free(request->query);
    free(request->body);
}
