#include "setting.h"

#include "common/log.h"
#include "common/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define QUOTES "\"'"
#define SCHEME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789+.-"
#define HOST_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789._:-[]"

bool text_list_append(TextList *list, char *item) {
    char **items = reallocarray(list->items, list->count + 1, sizeof *items);
    if (!items)
        return log_error("out of memory");
    items[list->count] = item;
    list->items = items;
    list->count++;
    return true;
}

static bool refuse(const Setting *setting, const char *expected) {
    const char *advice = strpbrk(setting->value, QUOTES) ? ", without quotes" : "";
    return log_error("%s must be %s%s", setting->source, expected, advice);
}

bool setting_read_number(const Setting *setting, int least, int most, int *number) {
    *number = text_to_number(setting->value);
    if (*number >= least && *number <= most)
        return true;
    char expected[64];
    snprintf(expected, sizeof expected, "a number from %d to %d", least, most);
    return refuse(setting, expected);
}

bool setting_read_switch(const Setting *setting, bool *is_on) {
    const char *value = setting->value;
    if (strcmp(value, "1") == 0 || strcasecmp(value, "true") == 0)
        *is_on = true;
    else if (strcmp(value, "0") == 0 || strcasecmp(value, "false") == 0)
        *is_on = false;
    else
        return refuse(setting, "1, true, 0 or false");
    return true;
}

bool setting_read_host(const Setting *setting, const char **host) {
    if (setting->value[0] == '\0' || strpbrk(setting->value, "/@$ " QUOTES))
        return refuse(setting, "an IP address or a host name");
    *host = setting->value;
    return true;
}

// Release 1.0 kept the white space in a file's name, and the games in such a file must still open.
bool setting_read_store(const Setting *setting, const char **location) {
    bool has_white_space = strcmp(setting->written, setting->value) != 0;
    if (!has_white_space || !store_file_exists(setting->written)) {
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
    return fnmatch(pattern, text, 0) == 0;
}

// Browsers send an origin in lower case, and without a default port.
static void normalise_origin(char *origin) {
    for (char *letter = origin; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    if (matches("http://*:80", origin) || matches("https://*:443", origin)) {
        char *port = strrchr(origin, ':');
        *port = '\0';
    }
}

// Returns whether the text is that word, with or without a quote at either end.
static bool is_word_in_any_quotes(const char *text, const char *word) {
    if (strspn(text, QUOTES) > 0)
        text++;
    if (strncmp(text, word, strlen(word)) != 0)
        return false;
    const char *rest = text + strlen(word);
    return *rest == '\0' || matches("[" QUOTES "]", rest);
}

// Returns what follows SCHEME://, or NULL if the origin does not start so.
static const char *host_of(const char *origin) {
    const char *separator = strstr(origin, "://");
    if (!separator || separator == origin || strchr(origin, '/') < separator)
        return NULL;
    return separator + strlen("://");
}

// This takes *, null and SCHEME://HOST with no further slash, even in quotes.
static bool looks_like_origin(const char *origin) {
    bool has_space_or_control = matches("*[![:graph:]]*", origin);
    if (has_space_or_control)
        return false;
    if (is_word_in_any_quotes(origin, "*") || is_word_in_any_quotes(origin, "null"))
        return true;
    const char *host = host_of(origin);
    return host && !strchr(host, '/');
}

static bool can_match_a_browser(const char *origin) {
    const char *host = host_of(origin);
    if (!host)
        return strcmp(origin, "*") == 0 || strcmp(origin, "null") == 0;
    const char *after_scheme = origin + strspn(origin, SCHEME_CHARACTERS);
    const char *after_host = host + strspn(host, HOST_CHARACTERS);
    return after_scheme + strlen("://") == host && after_host > host && *after_host == '\0';
}

static bool add_origin(const Setting *setting, char *origin, TextList *origins) {
    normalise_origin(origin);
    if (!looks_like_origin(origin))
        return refuse(setting,
                      "an origin such as https://example.com, with no path or trailing slash");
    if (!can_match_a_browser(origin))
        log_line("warning: %s has an origin that no browser can send, so it allows no page; list "
                 "each origin in full, with no wildcard or quotes",
                 setting->source);
    return text_list_append(origins, origin);
}

bool setting_read_origins(const Setting *setting, TextList *origins) {
    size_t count_before = origins->count;
    char *rest = setting->value;
    do {
        char *item = strsep(&rest, ",");
        char *origin = text_trim(item);
        if (*origin == '\0')
            continue;
        if (!add_origin(setting, origin, origins))
            return false;
    } while (rest);
    if (origins->count == count_before)
        return refuse(setting, "an origin such as https://example.com");
    return true;
}

bool setting_read_language(const Setting *setting, Language *language) {
    for (Language known = 0; known < LANGUAGE_COUNT; known++) {
        if (strcmp(setting->value, language_code(known)) == 0) {
            *language = known;
            return true;
        }
    }
    return refuse(setting, "ko or en");
}

bool setting_read_bridge(const Setting *setting, Bridge *bridge) {
    if (bridge_parse(bridge, setting->value) != BRIDGE_OK)
        return refuse(setting, "3 to 20 letters, each U or D");
    return true;
}
