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

typedef struct {
    const char *pattern; // It is for fnmatch, with FNM_EXTMATCH, and matches in any letter case.
    const char *expected;
} Mistake;

// A path that starts with ./ escapes most of these.
static const Mistake mistakes[] = {
    {.pattern = "", .expected = FORMS},
    {.pattern = "*[[:cntrl:]]*", .expected = "one line, with no control character"},
    // "games.db", with the quotes that an environment file has kept
    {.pattern = "@([\"'`]*|*[\"'`]|“*|‘*)", .expected = "written without quotes"},
    // :memory:, in-memory, RAM
    {.pattern = "?(:)?(in?([-_ ]))@(memory|mem|ram)?(:*)",
     .expected = "spelled memory, to keep the games in memory"},
    // ${STORE}, $(store), $STORE, %STORE%, {{store}}, <store>, ~/games.db
    {.pattern = "@(*$[{(]*|?(*/)$[a-z_]*|%+([a-z0-9_])%*|*{{*|<*>|~*)",
     .expected = "a finished value, but it holds a variable or a ~ that nothing has expanded"},
    // games.db # the default
    {.pattern = "*[[:blank:]]#*", .expected = "written without a comment after it"},
    // mysql://db/games, sqlite:games.db
    {.pattern = "@(*://*|*([!/]):*)", .expected = FORMS ", not another tool's URL"},
    // host=db password=secret, games.db?mode=rw
    {.pattern = "@(*([!/])=*|*password=*|*pwd=*|*[?]*=*)",
     .expected = FORMS ", not another tool's connection string"},
    {.pattern = "@(file|sqlite?(3)|postgres?(ql)|pg|mysql|redis|none|null|undefined|true|false)",
     .expected = FORMS ", not that word alone"},
};

const char *store_path_mistake(const char *location) {
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        if (fnmatch(mistakes[i].pattern, location, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            return mistakes[i].expected;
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
    if (fnmatch("postgres?(ql)://*", location, FNM_EXTMATCH) == 0)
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
    default:
        return true;
    }
}
