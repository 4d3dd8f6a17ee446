#include "bridge/http.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

void reply_init(Reply *reply) {
    reply->status = 204;
    reply->header_count = reply->body_size = reply->text_size = 0;
    reply->body = reply->allocated = NULL;
}

void reply_add_header(Reply *reply, const char *name, const char *value) {
    assert(reply->header_count < HEADER_LIMIT);
    reply->headers[reply->header_count++] = (Header){name, value};
}

const char *reply_format_header(Reply *reply, const char *name, const char *format, ...) {
    char *value = reply->text + reply->text_size;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(value, sizeof reply->text - reply->text_size, format, arguments);
    va_end(arguments);
    reply->text_size += (size_t)length + 1;
    assert(reply->text_size <= sizeof reply->text);
    reply_add_header(reply, name, value);
    return value;
}

void reply_set_body(Reply *reply, int status, const char *type, const char *body, size_t size) {
    reply->status = status;
    reply->body = body;
    reply->body_size = size;
    reply_add_header(reply, "Content-Type", type);
}
