#include "http.h"

#include "common/text.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

static const char *const header_names[HEADER_COUNT] = {
    [HEADER_ACCEPT] = "Accept",
    [HEADER_ACCEPT_ENCODING] = "Accept-Encoding",
    [HEADER_ACCEPT_LANGUAGE] = "Accept-Language",
    [HEADER_CONTENT_ENCODING] = "Content-Encoding",
    [HEADER_CONTENT_TYPE] = "Content-Type",
    [HEADER_FORWARDED_FOR] = "X-Forwarded-For",
    [HEADER_FORWARDED_PREFIX] = "X-Forwarded-Prefix",
    [HEADER_FORWARDED_PROTO] = "X-Forwarded-Proto",
    [HEADER_HOST] = "Host",
    [HEADER_IF_NONE_MATCH] = "If-None-Match",
    [HEADER_ORIGIN] = "Origin",
    [HEADER_REQUESTED_HEADERS] = "Access-Control-Request-Headers",
    [HEADER_REQUESTED_METHOD] = "Access-Control-Request-Method",
    [HEADER_USER_AGENT] = "User-Agent",
};

// Adds `size` bytes and a NUL to the `length` bytes at `*text`, which may be NULL.
static bool append(Request *request, char **text, size_t length, const char *data, size_t size) {
    char *longer = realloc(*text, length + size + 1);
    if (!longer) {
        request->out_of_memory = true;
        return false;
    }
    memcpy(longer + length, data, size);
    longer[length + size] = '\0';
    *text = longer;
    return true;
}

static void append_text(Request *request, char **text, const char *more) {
    size_t length = *text ? strlen(*text) : 0;
    append(request, text, length, more, strlen(more));
}

static void keep_header(Request *request, RequestHeader header, const char *value) {
    char **kept = &request->headers[header];
    if (*kept)
        append_text(request, kept, ",");
    append_text(request, kept, value);
}

void request_add_header(Request *request, const char *name, const char *value) {
    if (strcasecmp(name, "Content-Length") == 0) {
        if (strtoull(value, NULL, 10) > BODY_LIMIT)
            request->too_large = true;
        return;
    }
    for (RequestHeader header = 0; header < HEADER_COUNT; header++) {
        if (strcasecmp(name, header_names[header]) == 0) {
            keep_header(request, header, value);
            return;
        }
    }
}

size_t http_unescape(char *text) {
    return MHD_http_unescape(text);
}

static void add_query_part(Request *request, const char *text) {
    if (!append(request, &request->query, request->query_size, text, strlen(text)))
        return;
    char *part = request->query + request->query_size;
    // Text with a %00 is left as it was sent, since the NUL would cut it short.
    if (!strstr(part, "%00"))
        http_unescape(part);
    const char *trimmed = text_trim(part);
    size_t size = strlen(trimmed) + 1;
    memmove(part, trimmed, size);
    request->query_size += size;
}

void request_add_query(Request *request, const char *name, const char *value) {
    add_query_part(request, name);
    add_query_part(request, value ? value : "");
}

const char *request_query(const Request *request, const char *name) {
    if (request->out_of_memory)
        return NULL; // A name may be without its value.
    size_t offset = 0;
    while (offset < request->query_size) {
        const char *its_name = request->query + offset;
        const char *its_value = its_name + strlen(its_name) + 1;
        if (strcasecmp(its_name, name) == 0)
            return its_value;
        offset += strlen(its_name) + 1 + strlen(its_value) + 1;
    }
    return NULL;
}

void request_add_body(Request *request, const char *data, size_t size) {
    if (request->too_large || size > BODY_LIMIT - request->body_size) {
        free(request->body);
        request->body = NULL;
        request->body_size = 0;
        request->too_large = true;
        return;
    }
    if (append(request, &request->body, request->body_size, data, size))
        request->body_size += size;
}

void request_release(Request *request) {
    for (RequestHeader header = 0; header < HEADER_COUNT; header++)
        free(request->headers[header]);
    free(request->query);
    free(request->body);
}
