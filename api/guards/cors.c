#include "cors.h"

#include <string.h>

static const char *allowed_origin(const TextList *origins, const char *origin) {
    if (origins->count == 0)
        return "*";
    for (size_t i = 0; i < origins->count; i++) {
        if (strcmp(origins->items[i], "*") == 0)
            return "*";
        if (origin && strcasecmp(origins->items[i], origin) == 0)
            return origin; // A browser compares it letter for letter, so it is sent back as it
                           // came.
    }
    return NULL;
}

void cors_expose(const TextList *origins, const Request *request, Reply *reply) {
    const char *origin = allowed_origin(origins, request->headers[HEADER_ORIGIN]);
    if (origins->count > 0)
        reply_add_header(reply, "Vary", "Origin");
    if (origin) {
        reply_add_header(reply, "Access-Control-Allow-Origin", origin);
        reply_add_header(reply, "Access-Control-Expose-Headers", "Location, Retry-After");
    }
}

// This text of a client's goes into a header, so it must be just a list of names.
static bool is_name_list(const char *text) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                  "!#$%&'*+-.^_`|~, ";
    size_t length = strspn(text, allowed);
    return length > 0 && length <= 2048 && text[length] == '\0';
}

void cors_preflight(const Request *request, const char *methods, Reply *reply) {
    const char *requested = request->headers[HEADER_REQUESTED_HEADERS];
    const char *allowed = requested && is_name_list(requested) ? requested : "Content-Type";
    reply_add_header(reply, "Access-Control-Allow-Methods", methods);
    reply_add_header(reply, "Access-Control-Allow-Headers", allowed);
    reply_add_header(reply, "Access-Control-Max-Age", "86400");
}
