#include "address.h"
#include "../guards/client.h"

#include "common/text.h"

#include <arpa/inet.h>
#include <string.h>

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// No name under .invalid ever resolves, so a line that is pasted as it is sends its id to nobody.
#define PLACEHOLDER "your-server.invalid"

enum { LONGEST_NAME = 253, LAST_PORT = 65535 };

// Each skip_ function returns what follows that kind of host, or NULL if the text starts with none.

// An IPv4 address passes as a name. An underscore does not, so a proxy that sends the name of its
// own upstream, such as bridge_game, gets the placeholder.
static const char *skip_name(const char *text) {
    size_t length = strspn(text, LETTERS_AND_DIGITS ".-");
    if (strspn(text, LETTERS_AND_DIGITS) == 0 || length > LONGEST_NAME)
        return NULL;
    return text + length;
}

static const char *skip_bracketed_ipv6(const char *text) {
    const char *start = text + strlen("[");
    size_t length = strcspn(start, "]");
    char written[INET6_ADDRSTRLEN] = "";
    if (start[length] != ']' || length >= sizeof written)
        return NULL;
    memcpy(written, start, length);
    struct in6_addr address;
    if (inet_pton(AF_INET6, written, &address) != 1)
        return NULL;
    return start + length + strlen("]");
}

static bool is_port(const char *text) {
    int32_t port = text_to_number(text);
    return port >= 1 && port <= LAST_PORT && strlen(text) <= strlen("65535");
}

static bool is_plain_host(const char *host) {
    const char *rest = host[0] == '[' ? skip_bracketed_ipv6(host) : skip_name(host);
    if (!rest)
        return false;
    return rest[0] == '\0' || (rest[0] == ':' && is_port(rest + 1));
}

static const char *host_of(Request *request) {
    char *header = request->headers[HEADER_HOST];
    if (!header)
        return PLACEHOLDER;
    const char *host = text_trim(header);
    return is_plain_host(host) ? host : PLACEHOLDER;
}

Address address_of(Request *request, int hops) {
    return (Address){
        .scheme = client_scheme(request),
        .host = host_of(request),
        .prefix = client_prefix(request, hops),
    };
}
