// The routes of the files that are served as they are: openapi.yaml, the icons and the manifest.
#include "embedded.h"
#include "handlers.h"

#include "common/text.h"

#include <string.h>

typedef struct {
    const char *extension;
    const char *type;
} AssetType;

static const AssetType asset_types[] = {
    {.extension = ".svg", .type = "image/svg+xml"},
    {.extension = ".png", .type = "image/png"},
    {.extension = ".webmanifest", .type = "application/manifest+json"},
};

// A browser can open any of these files as a document, in which nothing may then run.
static const char policy[] =
    "default-src 'none'; img-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

static Problem answer_file(Reply *reply, const Bytes *bytes, const char *type) {
    reply_set_body(reply, 200, type, (const char *)bytes->data, bytes->size);
    reply_add_header(reply, "Content-Security-Policy", policy);
    return PROBLEM_NONE;
}

Problem files_show_openapi(Exchange *exchange) {
    return answer_file(exchange->reply, &embedded_openapi, "application/yaml");
}

static const EmbeddedAsset *find_asset(const char *name, size_t length) {
    for (const EmbeddedAsset *asset = embedded_assets; asset->name; asset++) {
        if (strlen(asset->name) == length && memcmp(asset->name, name, length) == 0)
            return asset;
    }
    return NULL;
}

Problem files_show_asset(Exchange *exchange) {
    const Match *match = &exchange->match;
    const EmbeddedAsset *asset = find_asset(match->parameter, match->parameter_length);
    if (!asset)
        return PROBLEM_ROUTE_NOT_FOUND;
    const char *extension = strrchr(asset->name, '.');
    for (size_t i = 0; i < COUNT_OF(asset_types); i++) {
        if (strcmp(extension, asset_types[i].extension) == 0)
            return answer_file(exchange->reply, &asset->bytes, asset_types[i].type);
    }
    return PROBLEM_ROUTE_NOT_FOUND;
}

// A browser keeps these for good, so it must not be given ours in the place of another edition's.
Problem files_show_lasting_asset(Exchange *exchange) {
    char folder[64];
    snprintf(folder, sizeof folder, "/assets/%s/", embedded_edition);
    if (!strstr(exchange->request->path, folder))
        return PROBLEM_ROUTE_NOT_FOUND;
    Problem problem = files_show_asset(exchange);
    if (!problem)
        exchange->caching = CACHING_FOR_GOOD;
    return problem;
}
