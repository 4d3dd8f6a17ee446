#include "header_room.h"

#include "common/text.h"

#include <string.h>

enum {
    BYTES_PER_FIELD = 64, // libmicrohttpd's record of a header, a cookie or a parameter
    REPLY_SIZE = 768,     // the longest head of a reply, less what it repeats of the request
};

// These take up room twice. libmicrohttpd copies the cookies, and a reply may repeat the others.
static const char *const doubled_headers[] = {
    "Cookie",
    "Origin",
    "Access-Control-Request-Headers",
    "Access-Control-Request-Method",
    "X-Forwarded-Prefix",
};

static bool is_doubled(const char *name) {
    for (size_t i = 0; i < COUNT_OF(doubled_headers); i++) {
        if (strcasecmp(name, doubled_headers[i]) == 0)
            return true;
    }
    return false;
}

static enum MHD_Result add_size_of_field(void *context, enum MHD_ValueKind kind, const char *name,
                                         const char *value) {
    size_t *needed = context;
    *needed += BYTES_PER_FIELD;
    if (kind == MHD_HEADER_KIND && is_doubled(name))
        *needed += strlen(value);
    // A chunked body can end with more headers, which the size of the request's head leaves out.
    if (kind == MHD_FOOTER_KIND)
        *needed += strlen(name) + strlen(value) + strlen(": \r\n");
    return MHD_YES;
}

bool header_room_is_enough(struct MHD_Connection *handle, size_t pool_size) {
    const union MHD_ConnectionInfo *head =
        MHD_get_connection_info(handle, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE);
    size_t needed = head->header_size + REPLY_SIZE;
    MHD_get_connection_values(
        handle, MHD_HEADER_KIND | MHD_COOKIE_KIND | MHD_GET_ARGUMENT_KIND | MHD_FOOTER_KIND,
        add_size_of_field, &needed);
    return needed <= pool_size;
}

// This one reply cannot go through libmicrohttpd, which would need room in the pool for it too.
void header_room_refuse(int socket) {
    static const char reply[] =
        "HTTP/1.1 431 Request Header Fields Too Large\r\n"
        "Content-Type: application/problem+json; charset=utf-8\r\n"
        "Connection: close\r\n"
        "\r\n"
        "{\"title\":\"Request Header Fields Too Large\",\"status\":431,"
        "\"code\":\"headers_too_large\",\"detail\":\"[ERROR] The headers are too large "
        "(--max-header-size). Send fewer, or clear this site's cookies.\"}\n";
    send(socket, reply, strlen(reply), MSG_NOSIGNAL);
}
