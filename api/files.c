// The routes of the files inside the executable: the page, its assets and openapi.yaml.
#include "embedded.h"
#include "routes.h"

#include "bridge/text.h"

#include <string.h>

static const char policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

static Problem answer_file(Reply *reply, const char *name, size_t length, const char *type) {
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (strlen(file->name) == length && memcmp(file->name, name, length) == 0) {
            reply_set_body(reply, 200, type, (const char *)file->data, file->size);
            reply_add_header(reply, "Content-Security-Policy", policy);
            return PROBLEM_NONE;
        }
    return PROBLEM_ROUTE_NOT_FOUND;
}

static Problem openapi(Exchange *exchange) {
    return answer_file(exchange->reply, "openapi.yaml", strlen("openapi.yaml"), "application/yaml");
}

static Problem page(Exchange *exchange) {
    return answer_file(exchange->reply, "index.html", strlen("index.html"),
                       "text/html; charset=utf-8");
}

static Problem asset(Exchange *exchange) {
    static const struct {
        const char *ending, *type;
    } types[] = {
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    Match name = exchange->match;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        size_t length = strlen(types[i].ending);
        if (name.length > length &&
            memcmp(name.parameter + name.length - length, types[i].ending, length) == 0)
            return answer_file(exchange->reply, name.parameter, name.length, types[i].type);
    }
    return PROBLEM_ROUTE_NOT_FOUND;
}

const Route file_routes[] = {
    {"GET", "/openapi.yaml", .handle = openapi},
    {"GET", "/", .handle = page, .exact = true},
    {"GET", "/assets/{name}", .handle = asset},
    {0},
};
