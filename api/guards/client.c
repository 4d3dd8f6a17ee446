#include "client.h"

#include "bridge/text.h"

#include <arpa/inet.h>
#include <string.h>

static struct in6_addr mapped(struct in_addr ipv4) {
    return (struct in6_addr){.s6_addr32 = {0, 0, htonl(0xFFFF), ipv4.s_addr}};
}

// Some proxies add the port: "192.0.2.1:4711" or "[2001:db8::1]:4711".
static bool parse(char *text, struct in6_addr *address) {
    if (*text == '[')
        return inet_pton(AF_INET6, strsep(&(char *){text + 1}, "]"), address) == 1;
    if (inet_pton(AF_INET6, text, address) == 1)
        return true;
    struct in_addr ipv4;
    if (inet_pton(AF_INET, strsep(&text, ":"), &ipv4) != 1)
        return false;
    *address = mapped(ipv4);
    return true;
}

struct in6_addr client_address(const Request *request, int hops) {
    const char *list = request->headers[HEADER_FORWARDED_FOR];
    if (!list || hops == 0)
        return request->peer;
    const char *end = strchr(list, '\0');
    while (--hops > 0)
        if (!(end = memrchr(list, ',', (size_t)(end - list))))
            return request->peer;
    const char *comma = memrchr(list, ',', (size_t)(end - list));
    const char *start = comma ? comma + 1 : list;
    char entry[80] = "";
    if (end - start < (long)sizeof entry)
        memcpy(entry, start, (size_t)(end - start));
    struct in6_addr address;
    return parse(text_trim(entry), &address) ? address : request->peer;
}

const char *client_format(const struct in6_addr *address, char text[static INET6_ADDRSTRLEN]) {
    if (IN6_IS_ADDR_V4MAPPED(address))
        return inet_ntop(AF_INET, &address->s6_addr32[3], text, INET6_ADDRSTRLEN);
    return inet_ntop(AF_INET6, address, text, INET6_ADDRSTRLEN);
}

// It goes into Location, where "//host", a backslash or ".." would lead elsewhere.
const char *client_prefix(Request *request, int hops) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    char *prefix = request->headers[HEADER_FORWARDED_PREFIX];
    if (!prefix || hops == 0)
        return "";
    prefix = text_trim(prefix);
    size_t length = strspn(prefix, plain);
    if (*prefix != '/' || prefix[length] || length > 256 || strstr(prefix, "//") ||
        strstr(prefix, "/."))
        return "";
    if (prefix[length - 1] == '/')
        prefix[length - 1] = '\0';
    return prefix;
}
