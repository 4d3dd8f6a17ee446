// The handlers of the files inside the executable: the page, its assets and openapi.yaml.
#include "embedded.h"
#include "handlers.h"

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

Problem answer_openapi(Api *api, Exchange *exchange, Reply *reply) {
    return answer_file(reply, "openapi.yaml", strlen("openapi.yaml"), "application/yaml");
}

Problem answer_page(Api *api, Exchange *exchange, Reply *reply) {
    return answer_file(reply, "index.html", strlen("index.html"), "text/html; charset=utf-8");
}

Problem answer_asset(Api *api, Exchange *exchange, Reply *reply) {
    static const struct {
        const char *ending, *type;
    } types[] = {
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    PathParameter name = exchange->parameter;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        size_t length = strlen(types[i].ending);
        if (name.length > length &&
            memcmp(name.text + name.length - length, types[i].ending, length) == 0)
            return answer_file(reply, name.text, name.length, types[i].type);
    }
    return PROBLEM_ROUTE_NOT_FOUND;
}
