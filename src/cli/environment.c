#include "environment.h"

#include "bridge/log.h"
#include "bridge/text.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STORE_FILE_VARIABLE "BRIDGE_STORE_FILE"

enum { NAME_SIZE = 32 };

static char *name_of(const Option *option, char name[static NAME_SIZE]) {
    snprintf(name, NAME_SIZE, "BRIDGE_%s", option->flag);
    for (char *letter = name; *letter; letter++)
        *letter = (char)(*letter == '-' ? '_' : toupper(*letter));
    return name;
}

// NULL if it is unset or blank.
static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && value[strspn(value, " \t\r\n\v\f")] ? value : NULL;
}

static bool set_from_file(Options *options, const Option *option, const char *path) {
    char text[PATH_MAX];
    snprintf(text, sizeof text, "%s", path);
    FILE *file = fopen(text_trim(text), "re");
    size_t size = file ? fread(text, 1, sizeof text - 1, file) : 0;
    int error = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (error)
        return log_error("cannot read the file that " STORE_FILE_VARIABLE " names: %s",
                         strerror(error));
    text[size] = '\0';
    if (strlen(text) < size || size == sizeof text - 1 || strchr(text_trim(text), '\n'))
        return log_error(STORE_FILE_VARIABLE " must name a file that holds one line of UTF-8, the "
                                             "value of --store; a store's own path goes in "
                                             "BRIDGE_STORE");
    return option_set(options, option, "the text in " STORE_FILE_VARIABLE, text);
}

bool environment_set(Options *options, const Option *option) {
    char name[NAME_SIZE];
    name_of(option, name);
    const char *value = option_is_for(option, COMMAND_SERVE) ? variable(name) : NULL;
    // The file wins, because the image always sets BRIDGE_STORE.
    if (strcmp(name, "BRIDGE_STORE") == 0 && variable(STORE_FILE_VARIABLE))
        return set_from_file(options, option, variable(STORE_FILE_VARIABLE));
    if (strcmp(name, "BRIDGE_PORT") == 0) {
        if (value && strncmp(value, "tcp://", 6) == 0) {
            log_line("warning: ignoring BRIDGE_PORT=tcp://..., which Kubernetes sets for a "
                     "service named bridge");
            value = NULL;
        }
        if (!value && variable("PORT"))
            return option_set(options, option, "PORT", variable("PORT"));
    }
    if (!value)
        value = option->fallback;
    return !value || option_set(options, option, name, value);
}

// `entry` is NAME=value.
static bool is_expected(const char *entry) {
    // What Kubernetes injects for each service whose name starts with "bridge".
    static const char injected[] = "@(*([A-Z0-9_])_@(SERVICE_HOST|SERVICE_PORT*([A-Z0-9_])|"
                                   "PORT_+([0-9])_@(TCP|UDP|SCTP)*([A-Z_]))=*|"
                                   "*([A-Z0-9_])_PORT=@(tcp|udp|sctp)://*)";
    char name[NAME_SIZE];
    size_t length = strcspn(entry, "=");
    for (const Option *option = option_table; option < option_table + OPTION_COUNT; option++)
        if (option_is_for(option, COMMAND_SERVE) && strlen(name_of(option, name)) == length &&
            strncmp(entry, name, length) == 0)
            return true;
    return fnmatch(STORE_FILE_VARIABLE "=*", entry, 0) == 0 ||
           fnmatch(injected, entry, FNM_EXTMATCH) == 0;
}

void environment_warn(const Options *options) {
    for (char **entry = environ; *entry; entry++)
        if (strncasecmp(*entry + text_bom_length(*entry), "BRIDGE_", 7) == 0 &&
            !is_expected(*entry))
            log_line("warning: ignoring the unknown variable '%.*s'; see bridge-game --help",
                     (int)strcspn(*entry, "="), *entry);
    if (variable("DATABASE_URL") && store_kind(options->store.location) != STORE_POSTGRES)
        log_line("warning: DATABASE_URL is set, but the store is not PostgreSQL; to use that "
                 "database, put its URL in BRIDGE_STORE");
}
