// Sockets, threads and libmicrohttpd. A handler gets a plain request and fills in a plain reply.
// Nothing here knows the game.
#pragma once

#include <netinet/in.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BODY_LIMIT = 4096, HEADER_LIMIT = 16 };

// The headers that are kept of a request.
typedef enum {
    HEADER_ACCEPT,
    HEADER_ACCEPT_ENCODING,
    HEADER_ACCEPT_LANGUAGE,
    HEADER_CONTENT_ENCODING,
    HEADER_CONTENT_TYPE,
    HEADER_FORWARDED_FOR,
    HEADER_FORWARDED_PREFIX,
    HEADER_FORWARDED_PROTO,
    HEADER_HOST,
    HEADER_IF_NONE_MATCH,
    HEADER_ORIGIN,
    HEADER_REQUESTED_HEADERS,
    HEADER_REQUESTED_METHOD,
    HEADER_USER_AGENT,
    HEADER_COUNT,
} RequestHeader;

typedef struct {
    const char *method;          // these two are empty once the client has gone
    const char *path;            // as sent, not percent-decoded, without the query string
    struct in6_addr peer;        // IPv4 as ::ffff:a.b.c.d
    char *headers[HEADER_COUNT]; // NULL if absent; repeated lines are joined with commas
    char *query;                 // each name and each value, followed by a NUL
    size_t query_size;
    char *body; // NULL if empty, else followed by a NUL
    size_t body_size;
    bool too_large; // declared so or found so; the body is then not kept
    bool out_of_memory;
    int64_t started_at; // in clock_ticks
    // This becomes true once the client has closed, or shut down its sending side. Any thread may
    // read it.
    const atomic_bool *has_hung_up;
} Request;

void request_add_header(Request *request, const char *name, const char *value);
// Both are percent-decoded and trimmed here. `value` may be NULL.
void request_add_query(Request *request, const char *name, const char *value);
void request_add_body(Request *request, const char *data, size_t size);
// Frees what the calls above gathered.
void request_release(Request *request);
// The value of the first query parameter with that name, in any letter case, or NULL.
const char *request_query(const Request *request, const char *name);

// Decodes each %XX in place, and returns the new length. The result may have a NUL in it.
size_t http_unescape(char *text);

typedef struct {
    const char *name, *value;
} Header;

typedef struct {
    int status;
    Header headers[HEADER_LIMIT];
    size_t header_count;
    const char *body; // it never changes, or else it is `allocated`
    size_t body_size;
    char *allocated; // freed once the reply has been sent
    char text[512];  // the values of formatted headers
    size_t text_size;
    bool overflowed; // A header has not fitted, so the connection is closed without the reply.
} Reply;

// Makes it a 204 with no headers.
void reply_init(Reply *reply);
// This keeps the pointers, which must last until the handler has returned.
void reply_add_header(Reply *reply, const char *name, const char *value);
// Returns the value.
__attribute__((format(printf, 3, 4))) const char *
reply_format_header(Reply *reply, const char *name, const char *format, ...);
void reply_set_body(Reply *reply, int status, const char *type, const char *body, size_t size);

typedef enum {
    HTTP_ANSWERED,
    // The handler is entered again after http_wake, even if the client has gone by then. Waiting
    // holds no thread, and does not count against the timeout.
    HTTP_WAITS_BRIEFLY, // usually for a few milliseconds
    HTTP_WAITS_LONG,
} HttpProgress;

// From any thread, once for each wait.
void http_wake(Request *request);

typedef struct {
    // `state` is the request's own, of `state_size` bytes, and starts zeroed.
    HttpProgress (*handle)(void *context, Request *request, void *state, Reply *reply);
    void *context;
    size_t state_size;
    int threads;
    int max_connections;
    int timeout;         // in seconds
    int max_header_size; // in bytes
} HttpConfig;

typedef struct HttpServer HttpServer;

// Starts the threads, or logs one line and returns NULL.
HttpServer *http_start(const HttpConfig *config);
// Accepts connections until the descriptor `stop` is readable. From then on, each reply closes its
// connection.
void http_accept_until(HttpServer *server, int listener, int stop);
// Waits until all that is in flight has been answered, then frees the server.
void http_finish(HttpServer *server);

int http_open_connections(const HttpServer *server);
// `max_connections`, or fewer if the process may not have so many descriptors.
int http_connection_limit(const HttpServer *server);

// Returns a listening socket, or logs one line and returns -1.
int http_listen(const char *host, int port);

typedef struct {
    char text[80]; // HOST:PORT, at which this machine reaches the listener
    bool is_all;   // It listens on every other address too.
} ListenerAddress;

ListenerAddress http_address(int listener);

// Whether the server there answers a GET of `path` with a 200. Logs one line if not.
bool http_probe(const char *host, int port, const char *path);
