// The routes of the files inside the executable: the pages, their assets and openapi.yaml.
#include "files.h"
#include "embedded.h"
#include "handlers.h"

#include "bridge/text.h"

#include <string.h>

#define HTML "text/html; charset=utf-8"
#define HOME_MARK "{HOME}"

// The hash is that of the one script inside index.html. A test gives the new one if that changes.
static const char policy[] =
    "default-src 'none'; script-src 'self' 'sha256-udszXBSIZLzcKHPUN/HIKIeqmvq9Gmf+dqHWmycL6h4='; "
    "style-src 'self'; img-src 'self'; connect-src 'self'; manifest-src 'self'; "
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
    {.extension = ".png", .type = "image/png"},
    {.extension = ".webmanifest", .type = "application/manifest+json"},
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

Problem files_show_openapi(Exchange *exchange) {
    return answer_file(exchange->reply, file_named("openapi.yaml"), "application/yaml");
}

Problem files_show_page(Exchange *exchange) {
    return answer_file(exchange->reply, file_named("index.html"), HTML);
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

Problem files_show_asset(Exchange *exchange) {
    const Match *match = &exchange->match;
    const EmbeddedFile *file = find_file(match->parameter, match->parameter_length);
    if (!file)
        return PROBLEM_ROUTE_NOT_FOUND;
    return answer_file(exchange->reply, file, asset_type(file));
}

// A browser keeps these for good. During a rolling deploy it may ask for another release's edition,
// and must not be given ours in its place.
Problem files_show_lasting_asset(Exchange *exchange) {
    char folder[64];
    snprintf(folder, sizeof folder, "/assets/%s/", embedded_edition);
    if (!strstr(exchange->request->path, folder))
        return PROBLEM_ROUTE_NOT_FOUND;
    Problem problem = files_show_asset(exchange);
    exchange->may_be_cached = problem == PROBLEM_NONE;
    return problem;
}

// A browser that opens an address asks for HTML before all else. So does Java's HttpURLConnection
// unless it is told otherwise, but only that goes on to ask for GIFs.
bool files_is_for_browser(const Request *request) {
    const char *accept = request->headers[HEADER_ACCEPT];
    bool reads = strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0;
    if (!reads || !accept)
        return false;
    return strncmp(accept, "text/html", strlen("text/html")) == 0 && !strstr(accept, "image/gif");
}

// The page may be behind a proxy's prefix, so the way to it is relative: up one folder for each
// slash after those that the path starts with.
static void write_way_home(FILE *out, const char *path) {
    fputs("./", out);
    for (const char *at = path + strspn(path, "/"); *at; at++) {
        if (*at == '/')
            fputs("../", out);
    }
}

static void write_with_way_home(FILE *out, const EmbeddedFile *file, const char *path) {
    const char *rest = (const char *)file->data;
    const char *end = rest + file->size;
    const char *mark = memmem(rest, file->size, HOME_MARK, strlen(HOME_MARK));
    while (mark) {
        fwrite(rest, 1, (size_t)(mark - rest), out);
        write_way_home(out, path);
        rest = mark + strlen(HOME_MARK);
        mark = memmem(rest, (size_t)(end - rest), HOME_MARK, strlen(HOME_MARK));
    }
    fwrite(rest, 1, (size_t)(end - rest), out);
}

// This is for a page that can be asked for at any depth, and so has marks for the way home.
static Problem answer_with_way_home(Exchange *exchange, int status, const char *name) {
    TextBody body;
    if (!exchange_open_text(&body))
        return PROBLEM_INTERNAL;
    write_with_way_home(body.out, file_named(name), exchange->request->path);
    reply_add_header(exchange->reply, "Content-Security-Policy", policy);
    return exchange_answer_text(exchange, status, HTML, &body);
}

Problem files_show_docs(Exchange *exchange) {
    return answer_with_way_home(exchange, 200, "docs.html");
}

// Links come out of chat apps with doubled slashes, or with their # as %23. The page mends those.
Problem files_answer_browser(Exchange *exchange) {
    const char *rest = exchange->request->path;
    rest += strspn(rest, "/");
    if (strncasecmp(rest, "index.html", strlen("index.html")) == 0)
        rest += strlen("index.html");
    rest += strspn(rest, "/");
    if (*rest == '\0' || strncmp(rest, "%23", 3) == 0)
        return files_show_page(exchange);
    return answer_with_way_home(exchange, 404, "lost.html");
}
