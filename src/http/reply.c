#include "http.h"

#include <stdarg.h>
#include <stdio.h>

// The two arrays are left as they are, since only their first entries are ever read.
void reply_init(Reply *reply) {
    reply->status = 204;
    reply->header_count = 0;
    reply->body = NULL;
    reply->body_size = 0;
    reply->allocated = NULL;
    reply->text_size = 0;
    reply->overflowed = false;
}

void reply_add_header(Reply *reply, const char *name, const char *value) {
    if (reply->header_count == HEADER_LIMIT) {
        reply->overflowed = true;
        return;
    }
    reply->headers[reply->header_count] = (Header){.name = name, .value = value};
    reply->header_count++;
}

const char *reply_format_header(Reply *reply, const char *name, const char *format, ...) {
    char *value = reply->text + reply->text_size;
    size_t room = sizeof reply->text - reply->text_size;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(value, room, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= room) {
        reply->overflowed = true;
        return "";
    }
    reply->text_size += (size_t)length + 1;
    reply_add_header(reply, name, value);
    return value;
}

void reply_set_body(Reply *reply, int status, const char *type, const char *body, size_t size) {
    reply->status = status;
    reply->body = body;
    reply->body_size = size;
    reply_add_header(reply, "Content-Type", type);
}
