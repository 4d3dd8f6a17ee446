// The routes of the pages. Each page is one document, so a browser never mixes two releases.
#include "pages.h"
#include "accept.h"
#include "answer.h"
#include "embedded.h"
#include "handlers.h"

#include <string.h>

#define HTML "text/html; charset=utf-8"
#define HOME_MARK "{HOME}"

static bool has_copy(const Request *request, const EmbeddedPage *page) {
    const char *tags = request->headers[HEADER_IF_NONE_MATCH];
    if (!tags)
        return false;
    return strstr(tags, page->tag) != NULL || strcmp(tags, "*") == 0;
}

// Some caches read only one Vary line, so `vary` lists every header on which the reply depends.
static Problem answer_page(Exchange *exchange, const EmbeddedPage *page, const char *vary) {
    const Request *request = exchange->request;
    Reply *reply = exchange->reply;
    bool is_gzipped = accept_allows_gzip(request->headers[HEADER_ACCEPT_ENCODING]);
    const Bytes *body = is_gzipped ? &page->gzipped : &page->plain;
    if (has_copy(request, page)) {
        // libmicrohttpd leaves out the body of a 304, and takes only Content-Length from it.
        reply->status = 304;
        reply->body = (const char *)body->data;
        reply->body_size = body->size;
    } else {
        reply_set_body(reply, 200, HTML, (const char *)body->data, body->size);
        if (is_gzipped)
            reply_add_header(reply, "Content-Encoding", "gzip");
    }
    reply_add_header(reply, "Content-Security-Policy", page->policy);
    reply_add_header(reply, "Vary", vary);
    // The tag is weak, because it stands for both encodings.
    reply_format_header(reply, "ETag", "W/%s", page->tag);
    exchange->caching = CACHING_REVALIDATED;
    return PROBLEM_NONE;
}

Problem pages_show_game(Exchange *exchange) {
    return answer_page(exchange, &embedded_game, "Accept-Encoding");
}

Problem pages_show_welcome_or_game(Exchange *exchange) {
    if (!answer_is_for_terminal(exchange))
        return answer_page(exchange, &embedded_game, "Accept, Accept-Encoding, User-Agent");
    reply_add_header(exchange->reply, "Vary", "Accept, Accept-Language, User-Agent");
    return answer_welcome(exchange);
}

Problem pages_show_docs(Exchange *exchange) {
    return answer_page(exchange, &embedded_docs, "Accept-Encoding");
}

// A browser that opens an address asks for HTML before all else. So does Java's HttpURLConnection
// unless it is told otherwise, but only that goes on to ask for GIFs.
bool pages_is_for_browser(const Request *request) {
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

static void write_with_way_home(FILE *out, const Bytes *page, const char *path) {
    const char *rest = (const char *)page->data;
    const char *end = rest + page->size;
    const char *mark = memmem(rest, page->size, HOME_MARK, strlen(HOME_MARK));
    while (mark) {
        fwrite(rest, 1, (size_t)(mark - rest), out);
        write_way_home(out, path);
        rest = mark + strlen(HOME_MARK);
        mark = memmem(rest, (size_t)(end - rest), HOME_MARK, strlen(HOME_MARK));
    }
    fwrite(rest, 1, (size_t)(end - rest), out);
}

// This page can be asked for at any depth, and so has marks for the way home.
static Problem answer_lost(Exchange *exchange) {
    TextBody body;
    if (!exchange_open_text(&body))
        return PROBLEM_INTERNAL;
    write_with_way_home(body.out, &embedded_lost.plain, exchange->request->path);
    reply_add_header(exchange->reply, "Content-Security-Policy", embedded_lost.policy);
    return exchange_answer_text(exchange, 404, HTML, &body);
}

// Links come out of chat apps with doubled slashes, or with their # as %23. The page mends those.
Problem pages_answer_browser(Exchange *exchange) {
    const char *rest = exchange->request->path;
    rest += strspn(rest, "/");
    if (strncasecmp(rest, "index.html", strlen("index.html")) == 0)
        rest += strlen("index.html");
    rest += strspn(rest, "/");
    if (*rest == '\0' || strncmp(rest, "%23", 3) == 0)
        return pages_show_game(exchange);
    return answer_lost(exchange);
}
