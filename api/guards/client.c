#include "client.h"

#include "common/text.h"

#include <arpa/inet.h>
#include <string.h>

enum { LONGEST_ENTRY = 79, LONGEST_PREFIX = 256 };

static void cut_at(char *text, const char *separator) {
    text[strcspn(text, separator)] = '\0';
}

// Some proxies add the port: "192.0.2.1:4711" or "[2001:db8::1]:4711".
static bool parse_address(char *text, struct in6_addr *address) {
    if (*text == '[') {
        cut_at(text, "]");
        return inet_pton(AF_INET6, text + 1, address) == 1;
    }
    if (inet_pton(AF_INET6, text, address) == 1)
        return true;
    cut_at(text, ":");
    struct in_addr ipv4;
    if (inet_pton(AF_INET, text, &ipv4) != 1)
        return false;
    *address = (struct in6_addr){.s6_addr32 = {0, 0, htonl(0xFFFF), ipv4.s_addr}};
    return true;
}

static const char *last_comma_before(const char *list, const char *end) {
    return memrchr(list, ',', (size_t)(end - list));
}

// Copies the entry at that place from the right, where the last is 1. Returns false if there is no
// such entry, or if it is too long to be an address.
static bool copy_entry(const char *list, int place, char entry[static LONGEST_ENTRY + 1]) {
    const char *end = list + strlen(list);
    for (int skipped = 1; skipped < place; skipped++) {
        end = last_comma_before(list, end);
        if (!end)
            return false;
    }
    const char *comma = last_comma_before(list, end);
    const char *start = comma ? comma + 1 : list;
    size_t length = (size_t)(end - start);
    if (length > LONGEST_ENTRY)
        return false;
    memcpy(entry, start, length);
    entry[length] = '\0';
    return true;
}

struct in6_addr client_address(const Request *request, int hops) {
    const char *list = request->headers[HEADER_FORWARDED_FOR];
    if (!list || hops == 0)
        return request->peer;
    char entry[LONGEST_ENTRY + 1];
    if (!copy_entry(list, hops, entry))
        return request->peer;
    struct in6_addr address;
    if (!parse_address(text_trim(entry), &address))
        return request->peer;
    return address;
}

const char *client_format(const struct in6_addr *address, char text[static INET6_ADDRSTRLEN]) {
    if (IN6_IS_ADDR_V4MAPPED(address))
        return inet_ntop(AF_INET, &address->s6_addr32[3], text, INET6_ADDRSTRLEN);
    return inet_ntop(AF_INET6, address, text, INET6_ADDRSTRLEN);
}

// A prefix goes into Location, where "//host", a backslash or ".." would lead elsewhere.
static bool is_plain_path(const char *path) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    size_t length = strlen(path);
    if (path[0] != '/' || length > LONGEST_PREFIX || strspn(path, allowed) != length)
        return false;
    return !strstr(path, "//") && !strstr(path, "/.");
}

const char *client_prefix(Request *request, int hops) {
    char *header = request->headers[HEADER_FORWARDED_PREFIX];
    if (!header || hops == 0)
        return "";
    char *prefix = text_trim(header);
    if (!is_plain_path(prefix))
        return "";
    char *last = prefix + strlen(prefix) - 1;
    if (*last == '/')
        *last = '\0';
    return prefix;
}

// Behind several proxies this may be a list, whose first entry is the client's own scheme.
const char *client_scheme(const Request *request) {
    const char *list = request->headers[HEADER_FORWARDED_PROTO];
    if (!list)
        return "http";
    return text_first_word_is(list, ", \t", "https") ? "https" : "http";
}
