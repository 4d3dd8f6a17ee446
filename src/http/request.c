#include "http.h"

#include "common/text.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

static const char *header_name(RequestHeader header) {
    switch (header) {
    case HEADER_ACCEPT:
        return "Accept";
    case HEADER_ACCEPT_ENCODING:
        return "Accept-Encoding";
    case HEADER_ACCEPT_LANGUAGE:
        return "Accept-Language";
    case HEADER_CONTENT_ENCODING:
        return "Content-Encoding";
    case HEADER_CONTENT_TYPE:
        return "Content-Type";
    case HEADER_FORWARDED_FOR:
        return "X-Forwarded-For";
    case HEADER_FORWARDED_PREFIX:
        return "X-Forwarded-Prefix";
    case HEADER_FORWARDED_PROTO:
        return "X-Forwarded-Proto";
    case HEADER_HOST:
        return "Host";
    case HEADER_IF_NONE_MATCH:
        return "If-None-Match";
    case HEADER_ORIGIN:
        return "Origin";
    case HEADER_REQUESTED_HEADERS:
        return "Access-Control-Request-Headers";
    case HEADER_REQUESTED_METHOD:
        return "Access-Control-Request-Method";
    case HEADER_USER_AGENT:
        return "User-Agent";
    case HEADER_COUNT:
        break;
    }
    abort();
}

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
        if (strcasecmp(name, header_name(header)) == 0) {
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
