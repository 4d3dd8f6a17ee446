// The routes of the files inside the executable: the page, its assets and openapi.yaml.
#include "embedded.h"
#include "routes.h"

#include "bridge/text.h"

#include <string.h>

static const char policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

typedef struct {
    const char *extension;
    const char *type;
} AssetType;

static const AssetType asset_types[] = {
    {.extension = ".js", .type = "text/javascript; charset=utf-8"},
    {.extension = ".css", .type = "text/css; charset=utf-8"},
    {.extension = ".svg", .type = "image/svg+xml"},
};

static const EmbeddedFile *find_file(const char *name, size_t length) {
    for (const EmbeddedFile *file = embedded_files; file->name; file++) {
        if (strlen(file->name) == length && memcmp(file->name, name, length) == 0)
            return file;
    }
    return NULL;
}

static Problem answer_file(Reply *reply, const EmbeddedFile *file, const char *type) {
    if (!file || !type)
        return PROBLEM_ROUTE_NOT_FOUND;
    reply_set_body(reply, 200, type, (const char *)file->data, file->size);
    reply_add_header(reply, "Content-Security-Policy", policy);
    return PROBLEM_NONE;
}

static const EmbeddedFile *file_named(const char *name) {
    return find_file(name, strlen(name));
}

static Problem show_openapi(Exchange *exchange) {
    return answer_file(exchange->reply, file_named("openapi.yaml"), "application/yaml");
}

static Problem show_page(Exchange *exchange) {
    return answer_file(exchange->reply, file_named("index.html"), "text/html; charset=utf-8");
}

// Returns NULL for a file that is no asset.
static const char *asset_type(const EmbeddedFile *file) {
    const char *extension = strrchr(file->name, '.');
    for (size_t i = 0; extension && i < COUNT_OF(asset_types); i++) {
        if (strcmp(extension, asset_types[i].extension) == 0)
            return asset_types[i].type;
    }
    return NULL;
}

static Problem show_asset(Exchange *exchange) {
    const Match *match = &exchange->match;
    const EmbeddedFile *file = find_file(match->parameter, match->parameter_length);
    if (!file)
        return PROBLEM_ROUTE_NOT_FOUND;
    return answer_file(exchange->reply, file, asset_type(file));
}

const Route file_routes[] = {
    {.method = "GET", .pattern = "/openapi.yaml", .handle = show_openapi},
    {.method = "GET", .pattern = "/", .handle = show_page, .refuses_doubled_slash = true},
    {.method = "GET", .pattern = "/assets/{name}", .handle = show_asset},
    {0},
};
