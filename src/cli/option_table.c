#include "option_table.h"

#include "bridge/log.h"
#include "bridge/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define QUOTES "\"'"

static bool append(TextList *list, char *item) {
    char **items = reallocarray(list->items, list->count + 1, sizeof *items);
    if (!items)
        return log_error("out of memory");
    items[list->count++] = item;
    list->items = items;
    return true;
}

static bool must_be(const Setting *setting, const char *expected) {
    return log_error("%s must be %s%s", setting->source, expected,
                     strpbrk(setting->value, QUOTES) ? ", without quotes" : "");
}

static bool read_number(const Setting *setting) {
    const Option *option = setting->option;
    int number = *(int *)setting->field = text_to_number(setting->value);
    char expected[64];
    snprintf(expected, sizeof expected, "a number from %d to %d", option->least, option->most);
    return (number >= option->least && number <= option->most) || must_be(setting, expected);
}

static bool read_switch(const Setting *setting) {
    const char *value = setting->value;
    bool on = *(bool *)setting->field = strcmp(value, "1") == 0 || strcasecmp(value, "true") == 0;
    bool off = strcmp(value, "0") == 0 || strcasecmp(value, "false") == 0;
    return on || off || must_be(setting, "1, true, 0 or false");
}

static bool read_host(const Setting *setting) {
    *(const char **)setting->field = setting->value;
    return (*setting->value && !strpbrk(setting->value, "/@$ " QUOTES)) ||
           must_be(setting, "an IP address or a host name");
}

// Release 1.0 kept the white space in a file's name, and the games in such a file must still open.
static bool read_store(const Setting *setting) {
    const char **location = setting->field;
    if (strcmp(setting->written, setting->value) == 0 || !store_file_exists(setting->written)) {
        *location = setting->value;
        return store_check_location(*location, setting->source);
    }
    if (store_file_exists(setting->value))
        return log_error("%s has white space round it, and there is a file both with and without "
                         "that in its name; move one away",
                         setting->source);
    log_line("warning: %s names an existing file only with the white space round it, so that file "
             "is used; stop the server and rename it",
             setting->source);
    *location = setting->written;
    return true;
}

static bool matches(const char *pattern, const char *text) {
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

// Browsers send an origin in lower case, with no default port, path or trailing slash.
static bool add_origin(const Setting *setting, char *origin) {
    for (char *letter = origin; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    if (matches("@(http://*:80|https://*:443)", origin))
        *strrchr(origin, ':') = '\0';
    if (matches("*[![:graph:]]*", origin) ||
        !matches("?([" QUOTES "])@([*]|null|+([!/])://*([!/]))?([" QUOTES "])", origin))
        return must_be(setting, "an origin such as https://example.com, with no path or trailing "
                                "slash");
    if (!matches("@([*]|null|+([a-z0-9+.-])://+([][a-z0-9._:-]))", origin))
        log_line("warning: %s has an origin that no browser can send, so it allows no page; list "
                 "each origin in full, with no wildcard or quotes",
                 setting->source);
    return append(setting->field, origin);
}

static bool read_origins(const Setting *setting) {
    const TextList *origins = setting->field;
    size_t before = origins->count;
    char *rest = setting->value;
    do {
        char *origin = text_trim(strsep(&rest, ","));
        if (*origin && !add_origin(setting, origin))
            return false;
    } while (rest);
    return origins->count > before || must_be(setting, "an origin such as https://example.com");
}

static bool read_language(const Setting *setting) {
    bool korean = strcmp(setting->value, "ko") == 0;
    *(Language *)setting->field = korean ? KOREAN : ENGLISH;
    return korean || strcmp(setting->value, "en") == 0 || must_be(setting, "ko or en");
}

static bool read_bridge(const Setting *setting) {
    return bridge_parse(setting->field, setting->value) == BRIDGE_OK ||
           must_be(setting, "3 to 20 letters, each U or D");
}

enum {
    SERVE = 1 << COMMAND_SERVE,
    PLAY = 1 << COMMAND_PLAY,
    HEALTH = 1 << COMMAND_HEALTH,
    BACKUP = 1 << COMMAND_BACKUP,
};

#define INTO(reader, field) .read = read_##reader, .offset = offsetof(Options, field)
#define NUMBER(field, from, to) INTO(number, field), .least = (from), .most = (to)

// clang-format off
const Option option_table[OPTION_COUNT] = {
    {"host", "HOST", "127.0.0.1", "an IPv4 or IPv6 address, or a name",
        SERVE | HEALTH, INTO(host, server.host)},
    {"port", "PORT", "8080", "0 picks a free one",
        SERVE | HEALTH, NUMBER(server.port, 0, 65535)},
    {"store", "STORE", "bridge-games.db", "a file, memory or postgresql://...",
        SERVE | BACKUP, INTO(store, store.location)},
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
    {"trust-proxy", "N", "0", "entries that your proxies add to X-Forwarded-For",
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

bool option_is_for(const Option *option, Command command) {
    return option->commands & 1U << command;
}

bool option_set(Options *options, const Option *option, const char *source, const char *written) {
    // Two copies in one allocation, of which the second is trimmed.
    size_t size = strlen(written) + 1;
    char *copies = malloc(2 * size);
    if (!copies)
        return log_error("out of memory");
    if (!append(&options->texts, copies)) {
        free(copies);
        return false;
    }
    char *value = memcpy(mempcpy(copies, written, size), written, size);
    value = text_trim(value + text_bom_length(value));
    return option->read(
        &(Setting){option, source, copies, value, (char *)options + option->offset});
}
