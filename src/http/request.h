// A request as plain data: the little that the API reads of it, gathered as it arrives.
#pragma once

#include <netinet/in.h>
#include <stdbool.h>
#include <stddef.h>

enum { BODY_LIMIT = 4096 };

typedef enum {
    HEADER_ACCEPT_LANGUAGE,
    HEADER_FORWARDED_FOR,
    HEADER_ORIGIN,
    HEADER_REQUESTED_HEADERS,
    HEADER_COUNT,
} RequestHeader;

// The members that a body can have. A set of them has bit `1 << member`.
typedef enum {
    MEMBER_SIZE,
    MEMBER_BRIDGE,
    MEMBER_MOVE,
    MEMBER_COMMAND,
    MEMBER_VERSION,
    MEMBER_COUNT,
} Member;

typedef struct {
    const char *method;
    const char *path;            // as sent, not percent-decoded, without the query string
    struct in6_addr peer;        // IPv4 as ::ffff:a.b.c.d
    char *headers[HEADER_COUNT]; // NULL if absent; repeated lines are joined with commas
    unsigned query_members;
    char *body; // NULL if empty, else followed by a NUL
    size_t body_size;
    bool too_large; // declared so or found so; the body is then not kept
    bool out_of_memory;
} Request;

// The member with that name in any letter case, or MEMBER_COUNT.
Member member_named(const char *name);
const char *member_name(Member member);

void request_add_header(Request *request, const char *name, const char *value);
void request_add_query_name(Request *request, const char *name);
void request_add_body(Request *request, const char *data, size_t size);
// Frees what the calls above gathered.
void request_release(Request *request);
