#include "request.h"

#include <stdlib.h>
#include <string.h>

static const char *const header_names[HEADER_COUNT] = {
    [HEADER_ACCEPT_LANGUAGE] = "Accept-Language",
    [HEADER_FORWARDED_FOR] = "X-Forwarded-For",
    [HEADER_ORIGIN] = "Origin",
    [HEADER_REQUESTED_HEADERS] = "Access-Control-Request-Headers",
};

static const char *const member_names[MEMBER_COUNT] = {
    [MEMBER_SIZE] = "size",       [MEMBER_BRIDGE] = "bridge",   [MEMBER_MOVE] = "move",
    [MEMBER_COMMAND] = "command", [MEMBER_VERSION] = "version",
};

// Most names already differ in their first letter, which saves the call.
static bool is_named(const char *name, const char *known) {
    return (*name | 0x20) == (*known | 0x20) && strcasecmp(name, known) == 0;
}

static unsigned index_of(const char *name, const char *const *names, unsigned count) {
    unsigned index = 0;
    while (index < count && !is_named(name, names[index]))
        index++;
    return index;
}

Member member_named(const char *name) {
    return index_of(name, member_names, MEMBER_COUNT);
}

const char *member_name(Member member) {
    return member_names[member];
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
    RequestHeader header = index_of(name, header_names, HEADER_COUNT);
    if (header == HEADER_COUNT)
        return;
    char **text = &request->headers[header];
    if (*text)
        append(request, text, strlen(*text), ",", 1);
    append(request, text, *text ? strlen(*text) : 0, value, strlen(value));
}

void request_add_query_name(Request *request, const char *name) {
    request->query_members |= 1U << member_named(name);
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
    free(request->body);
}
