// What a --store value names. Any text is a valid path, so a mistaken value would quietly become a
// new, empty store, with a password in its name if it was meant for a database.
#include "postgres/url.h"

#include "bridge/log.h"
#include "bridge/store.h"
#include "bridge/text.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#define FORMS "a file path, memory or a postgresql:// URL"

// Patterns for fnmatch, in any letter case. A path that starts with ./ escapes most of them.
static const struct {
    const char *pattern, *expected;
} mistakes[] = {
    {"", FORMS},
    {"*[[:cntrl:]]*", "one line, with no control character"},
    {"@([\"'`]*|*[\"'`]|“*|‘*)", "written without quotes"},
    {"?(:)?(in?([-_ ]))@(memory|mem|ram)?(:*)", "spelled memory, to keep the games in memory"},
    {"@(*$[{(]*|?(*/)$[a-z_]*|%+([a-z0-9_])%*|*{{*|<*>|~*)",
     "a finished value, but it holds a variable or a ~ that nothing has expanded"},
    {"*[[:blank:]]#*", "written without a comment after it"},
    {"@(*://*|*([!/]):*)", FORMS ", not another tool's URL"},
    {"@(*([!/])=*|*password=*|*pwd=*|*[?]*=*)", FORMS ", not another tool's connection string"},
    {"@(file|sqlite?(3)|postgres?(ql)|pg|mysql|redis|none|null|undefined|true|false)",
     FORMS ", not that word alone"},
};

const char *store_path_mistake(const char *location) {
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        if (fnmatch(mistakes[i].pattern, location, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            return mistakes[i].expected;
    return NULL;
}

bool store_file_exists(const char *location) {
    struct stat status;
    return stat(location, &status) == 0 && S_ISREG(status.st_mode);
}

StoreKind store_kind(const char *location) {
    if (strcmp(location, "memory") == 0)
        return STORE_MEMORY;
    if (fnmatch("postgres?(ql)://*", location, FNM_EXTMATCH) == 0)
        return STORE_POSTGRES;
    return !store_path_mistake(location) || store_file_exists(location) ? STORE_FILE
                                                                        : STORE_UNKNOWN;
}

bool store_check_location(const char *location, const char *source) {
    switch (store_kind(location)) {
    case STORE_POSTGRES:
        return pg_check_url(location);
    case STORE_UNKNOWN:
        return log_error("%s must be %s", source, store_path_mistake(location));
    default:
        return true;
    }
}
