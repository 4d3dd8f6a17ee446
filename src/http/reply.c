#include "reply.h"

#include <assert.h>
#include <stdlib.h>

void reply_init(Reply *reply) {
    reply->status = 204;
    reply->reusable = false;
    reply->header_count = reply->body_size = 0;
    reply->body = reply->allocated = NULL;
    reply_add_header(reply, "Cache-Control", "no-store");
    reply_add_header(reply, "X-Content-Type-Options", "nosniff");
}

void reply_release(Reply *reply) {
    free(reply->allocated);
}

void reply_add_header(Reply *reply, const char *name, const char *value) {
    assert(reply->header_count < COUNT_OF(reply->headers));
    reply->headers[reply->header_count++] = (Header){name, value};
}

void reply_set_body(Reply *reply, int status, const char *type, const char *body, size_t size) {
    reply->status = status;
    reply->body = body;
    reply->body_size = size;
    reply_add_header(reply, "Content-Type", type);
}
