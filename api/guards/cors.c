#include "cors.h"

#include <string.h>

static bool is_listed(const TextList *origins, const char *origin) {
    for (size_t i = 0; i < origins->count; i++) {
        if (strcasecmp(origins->items[i], origin) == 0)
            return true;
    }
    return false;
}

static void allow(Reply *reply, const char *origin) {
    reply_add_header(reply, "Access-Control-Allow-Origin", origin);
    reply_add_header(reply, "Access-Control-Expose-Headers", "Location, Retry-After");
}

void cors_expose(const TextList *origins, const Request *request, Reply *reply) {
    if (origins->count == 0) {
        allow(reply, "*");
        return;
    }
    reply_add_header(reply, "Vary", "Origin");
    const char *origin = request->headers[HEADER_ORIGIN];
    if (origin && strcmp(origin, "*") != 0 && is_listed(origins, origin)) {
        // A browser compares the origin letter for letter, so it is sent back as it came.
        allow(reply, origin);
        reply_add_header(reply, "Access-Control-Allow-Credentials", "true");
    } else if (is_listed(origins, "*")) {
        allow(reply, "*");
    }
}

// This text of a client's goes into a header, so it must be just a list of names.
static bool is_name_list(const char *text) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                  "!#$%&'*+-.^_`|~, ";
    size_t length = strspn(text, allowed);
    return length > 0 && length <= 2048 && text[length] == '\0';
}

const char *cors_requested_method(const Request *request) {
    const char *method = request->headers[HEADER_REQUESTED_METHOD];
    return method && is_name_list(method) ? method : NULL;
}

void cors_preflight(const Request *request, const char *methods, Reply *reply) {
    const char *requested = request->headers[HEADER_REQUESTED_HEADERS];
    const char *allowed = requested && is_name_list(requested) ? requested : "Content-Type";
    reply_add_header(reply, "Access-Control-Allow-Methods", methods);
    reply_add_header(reply, "Access-Control-Allow-Headers", allowed);
    reply_add_header(reply, "Access-Control-Max-Age", "86400");
}
