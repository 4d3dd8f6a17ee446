#include "option_table.h"

#include "bridge/text.h"

#include <stdlib.h>
#include <string.h>

static const char *read_number(const Option *option, const char *value, void *field) {
    static char expected[64];
    int number = *(int *)field = text_to_number(value);
    snprintf(expected, sizeof expected, "a number from %d to %d", option->least, option->most);
    return number >= option->least && number <= option->most ? NULL : expected;
}

static const char *read_switch(const Option *option, const char *value, void *field) {
    bool on = *(bool *)field = strcmp(value, "1") == 0 || strcasecmp(value, "true") == 0;
    bool off = strcmp(value, "0") == 0 || strcasecmp(value, "false") == 0;
    return on || off ? NULL : "1, true, 0 or false";
}

static const char *read_host(const Option *option, const char *value, void *field) {
    *(const char **)field = value;
    return *value && !strchr(value, '/') ? NULL : "an IP address or a host name";
}

static const char *read_store(const Option *option, const char *value, void *field) {
    *(const char **)field = value;
    return *value && store_kind(value) != STORE_UNKNOWN
               ? NULL
               : "a file path, memory or a postgresql:// URL";
}

// Browsers send neither a path nor a trailing slash, so an entry with one would never match.
static bool is_origin(const char *text) {
    const char *separator = strstr(text, "://");
    for (const char *at = text; *at; at++)
        if (*at <= ' ' || *at > '~')
            return false;
    if (!separator)
        return strcmp(text, "*") == 0 || strcmp(text, "null") == 0;
    return separator > text && !strchr(separator + 3, '/');
}

static const char *read_origins(const Option *option, const char *value, void *field) {
    TextList *list = field;
    for (const char *at = value;; at++) {
        at += strspn(at, " ");
        size_t length = strcspn(at, ",");
        char **items = reallocarray(list->items, list->count + 1, sizeof *items);
        if (items)
            list->items = items;
        if (!items || !(items[list->count] = strndup(at, length)))
            return "short enough to fit in memory";
        if (!is_origin(text_trim(items[list->count++])))
            return "an origin such as https://example.com, with no path or trailing slash";
        if (!*(at += length))
            return NULL;
    }
}

static const char *read_language(const Option *option, const char *value, void *field) {
    *(Language *)field = strcmp(value, "ko") == 0 ? KOREAN : ENGLISH;
    return strcmp(value, "ko") == 0 || strcmp(value, "en") == 0 ? NULL : "ko or en";
}

static const char *read_bridge(const Option *option, const char *value, void *field) {
    return bridge_parse(field, value) == BRIDGE_OK ? NULL : "3 to 20 letters, each U or D";
}

enum { SERVE = 1 << COMMAND_SERVE, PLAY = 1 << COMMAND_PLAY, HEALTH = 1 << COMMAND_HEALTH };

#define INTO(reader, field) .read = read_##reader, .offset = offsetof(Options, field)
#define NUMBER(field, from, to) INTO(number, field), .least = (from), .most = (to)

// clang-format off
const Option option_table[OPTION_COUNT] = {
    {"host", "HOST", "127.0.0.1", "an IPv4 or IPv6 address, or a name",
        SERVE | HEALTH, INTO(host, server.host)},
    {"port", "PORT", "8080", "0 picks a free one",
        SERVE | HEALTH, NUMBER(server.port, 0, 65535)},
    {"store", "STORE", "bridge-games.db", "a file, memory or postgresql://...",
        SERVE, INTO(store, store.location)},
    {"threads", "N", NULL, "HTTP threads (the usable cores, at most 8)",
        SERVE, NUMBER(server.threads, 1, 256)},
    {"ttl", "SECONDS", "86400", "a game's life after its last change",
        SERVE, NUMBER(store.ttl, 1, INT32_MAX)},
    {"max-games", "N", "1000000", "unexpired games",
        SERVE, NUMBER(store.max_games, 1, 1000000000)},
    {"max-connections", "N", "16384", "connections kept open",
        SERVE, NUMBER(server.max_connections, 1, 10000000)},
    {"create-rate", "N", "600", "new games a minute per client; 0 is no limit",
        SERVE, NUMBER(server.create_rate, 0, INT32_MAX)},
    {"trust-proxy", "HOPS", "0", "proxies that add to X-Forwarded-For",
        SERVE, NUMBER(server.trust_proxy, 0, 100)},
    {"timeout", "SECONDS", "75", "to send a whole request",
        SERVE, NUMBER(server.timeout, 1, INT32_MAX)},
    {"cors-origin", "ORIGIN", NULL, "a page's origin to allow; repeatable (any)",
        SERVE, INTO(origins, server.cors_origins)},
    {"access-log", NULL, NULL, "a JSON line a request, on standard output",
        SERVE, INTO(switch, server.access_log)},
    {"allow-preset", NULL, NULL, "let clients choose the bridge, for tests",
        SERVE, INTO(switch, server.allow_preset)},
    {"lang", "ko|en", "ko", "the language",
        PLAY, INTO(language, language)},
    {"bridge", "UDD", NULL, "play this bridge, not a random one",
        PLAY, INTO(bridge, preset)},
};
// clang-format on
