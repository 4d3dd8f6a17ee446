// What a --store value names. Any text is a valid path, so a mistaken value would quietly become a
// new, empty store, with a password in its name if it was meant for a database.
#include "postgres/url.h"
#include "store.h"

#include "common/log.h"
#include "common/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#define FORMS "a file path, memory or a postgresql:// URL"

static bool matches(const char *pattern, const char *location) {
    return fnmatch(pattern, location, FNM_CASEFOLD) == 0;
}

static bool has_quotes(const char *location) {
    return matches("[\"'`]*", location) || matches("*[\"'`]", location) ||
           matches("“*", location) || matches("‘*", location);
}

// People write :memory:, in-memory or RAM.
static bool means_memory(const char *location) {
    const char *word = location;
    if (matches(":*", word))
        word += strlen(":");
    if (matches("in[-_ ]*", word))
        word += strlen("in-");
    else if (matches("in*", word))
        word += strlen("in");
    return matches("memory", word) || matches("memory:*", word) || matches("mem", word) ||
           matches("mem:*", word) || matches("ram", word) || matches("ram:*", word);
}

// Windows writes a variable as %STORE%.
static bool starts_with_windows_variable(const char *location) {
    if (location[0] != '%')
        return false;
    const char *end = location + 1;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return end > location + 1 && *end == '%';
}

static bool is_unexpanded(const char *location) {
    static const char *const patterns[] = {
        "*${*",       // ${STORE}
        "*$(*",       // $(store)
        "$[a-z_]*",   // $STORE
        "*/$[a-z_]*", // /data/$NAME.db
        "*{{*",       // {{store}}
        "<*>",        // <store>
        "~*",         // ~/games.db
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (matches(patterns[i], location))
            return true;
    }
    return starts_with_windows_variable(location);
}

static bool has_before_any_slash(const char *location, char character) {
    return memchr(location, character, strcspn(location, "/")) != NULL;
}

// Examples are mysql://db/games and sqlite:games.db.
static bool is_url(const char *location) {
    return matches("*://*", location) || has_before_any_slash(location, ':');
}

// Examples are "host=db password=secret" and games.db?mode=rw.
static bool is_connection_string(const char *location) {
    return has_before_any_slash(location, '=') || matches("*password=*", location) ||
           matches("*pwd=*", location) || matches("*[?]*=*", location);
}

static bool is_bare_word(const char *location) {
    static const char *const words[] = {"file",      "sqlite", "sqlite3", "postgres", "postgresql",
                                        "pg",        "mysql",  "redis",   "none",     "null",
                                        "undefined", "true",   "false"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(location, words[i]) == 0)
            return true;
    }
    return false;
}

// A path that starts with ./ escapes most of these.
const char *store_path_mistake(const char *location) {
    if (location[0] == '\0')
        return FORMS;
    if (matches("*[[:cntrl:]]*", location))
        return "one line, with no control character";
    if (has_quotes(location))
        return "written without quotes";
    if (means_memory(location))
        return "spelled memory, to keep the games in memory";
    if (is_unexpanded(location))
        return "a finished value, but it holds a variable or a ~ that nothing has expanded";
    if (matches("*[[:blank:]]#*", location))
        return "written without a comment after it";
    if (is_url(location))
        return FORMS ", not another tool's URL";
    if (is_connection_string(location))
        return FORMS ", not another tool's connection string";
    if (is_bare_word(location))
        return FORMS ", not that word alone";
    return NULL;
}

bool store_file_exists(const char *location) {
    struct stat status;
    if (stat(location, &status) != 0)
        return false;
    return S_ISREG(status.st_mode);
}

StoreKind store_kind(const char *location) {
    if (strcmp(location, "memory") == 0)
        return STORE_MEMORY;
    if (fnmatch("postgresql://*", location, 0) == 0 || fnmatch("postgres://*", location, 0) == 0)
        return STORE_POSTGRES;
    if (store_path_mistake(location) && !store_file_exists(location))
        return STORE_UNKNOWN;
    return STORE_FILE;
}

bool store_check_location(const char *location, const char *source) {
    switch (store_kind(location)) {
    case STORE_POSTGRES:
        return pg_check_url(location);
    case STORE_UNKNOWN:
        return log_error("%s must be %s", source, store_path_mistake(location));
    case STORE_MEMORY:
    case STORE_FILE:
        break;
    }
    return true;
}
