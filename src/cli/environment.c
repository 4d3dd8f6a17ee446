#include "environment.h"

#include "common/log.h"
#include "common/text.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PREFIX "BRIDGE_"
#define STORE_FILE_VARIABLE "BRIDGE_STORE_FILE"

enum { NAME_SIZE = 32 };

// Kubernetes injects these for each service, and so for any whose name starts with "bridge". They
// are patterns for NAME=value.
static const char *const injected_by_kubernetes[] = {
    "*_SERVICE_HOST=*", "*_SERVICE_PORT*=*",    "*_PORT=tcp://*",       "*_PORT=udp://*",
    "*_PORT=sctp://*",  "*_PORT_[0-9]*_TCP*=*", "*_PORT_[0-9]*_UDP*=*", "*_PORT_[0-9]*_SCTP*=*",
};

// Only the options of serve are variables too.
static bool has_variable(const Option *option) {
    return option->commands[COMMAND_SERVE];
}

// The variable of --max-games is BRIDGE_MAX_GAMES.
static void write_variable_name(const Option *option, char name[static NAME_SIZE]) {
    snprintf(name, NAME_SIZE, PREFIX "%s", option->flag);
    for (char *letter = name; *letter; letter++) {
        if (*letter == '-')
            *letter = '_';
        else
            *letter = (char)toupper(*letter);
    }
}

// Returns NULL if the variable is unset or blank.
static const char *variable(const char *name) {
    const char *value = getenv(name);
    if (!value || strspn(value, " \t\r\n\v\f") == strlen(value))
        return NULL;
    return value;
}

// Reads as much of the file as fits before a NUL. Returns its size, or -1 with errno set.
static ssize_t read_file(const char *path, char *text, size_t capacity) {
    FILE *file = fopen(path, "re");
    if (!file)
        return -1;
    size_t size = fread(text, 1, capacity - 1, file);
    text[size] = '\0';
    int error = ferror(file) ? errno : 0;
    fclose(file);
    errno = error;
    return error == 0 ? (ssize_t)size : -1;
}

static bool set_store_from_file(Options *options, const Option *option) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", variable(STORE_FILE_VARIABLE));
    char text[PATH_MAX];
    ssize_t size = read_file(text_trim(path), text, sizeof text);
    if (size < 0)
        return log_error("cannot read the file that " STORE_FILE_VARIABLE " names: %s",
                         strerror(errno));
    bool has_nul = strlen(text) < (size_t)size;
    bool is_too_long = (size_t)size == sizeof text - 1;
    const char *line = text_trim(text);
    if (has_nul || is_too_long || strchr(line, '\n'))
        return log_error(STORE_FILE_VARIABLE " must name a file that holds one line of UTF-8, the "
                                             "value of --store; a store's own path goes in "
                                             "BRIDGE_STORE");
    return option_set(options, option, "the text in " STORE_FILE_VARIABLE, text);
}

static bool set_default(Options *options, const Option *option) {
    if (!option->default_value)
        return true;
    return option_set(options, option, "the default", option->default_value);
}

static bool is_blank(const char *name) {
    return getenv(name) && !variable(name);
}

// Returns why the default file does not seem to be the store that was meant, or NULL.
static const char *sign_of_another_store(void) {
    // Other drivers write such a URL as jdbc:postgresql:// or postgresql+psycopg://.
    const char *url = variable("DATABASE_URL");
    if (url && fnmatch("*postgres*://*", url, FNM_CASEFOLD) == 0)
        return "DATABASE_URL names a PostgreSQL database, which is used only if BRIDGE_STORE does";
    if (is_blank("BRIDGE_STORE"))
        return "BRIDGE_STORE is set but blank";
    if (is_blank(STORE_FILE_VARIABLE))
        return STORE_FILE_VARIABLE " is set but blank";
    return NULL;
}

static bool set_store(Options *options, const Option *option) {
    if (variable(STORE_FILE_VARIABLE))
        return set_store_from_file(options, option);
    if (variable("BRIDGE_STORE"))
        return option_set(options, option, "BRIDGE_STORE", variable("BRIDGE_STORE"));
    const char *sign = sign_of_another_store();
    if (sign && !store_file_exists(option->default_value))
        return log_error("%s; no new file is made, since a deploy could lose it with its games; "
                         "put the database's URL in BRIDGE_STORE, or choose the file with "
                         "BRIDGE_STORE=%s",
                         sign, option->default_value);
    return set_default(options, option);
}

static bool set_port(Options *options, const Option *option) {
    const char *own = variable("BRIDGE_PORT");
    if (own && strncmp(own, "tcp://", 6) == 0)
        log_line("warning: ignoring BRIDGE_PORT=tcp://..., which Kubernetes sets for a service "
                 "named bridge");
    else if (own)
        return option_set(options, option, "BRIDGE_PORT", own);
    if (variable("PORT"))
        return option_set(options, option, "PORT", variable("PORT"));
    return set_default(options, option);
}

bool environment_set(Options *options, const Option *option) {
    if (strcmp(option->flag, "port") == 0)
        return set_port(options, option);
    if (strcmp(option->flag, "store") == 0)
        return set_store(options, option);
    char name[NAME_SIZE];
    write_variable_name(option, name);
    if (has_variable(option) && variable(name))
        return option_set(options, option, name, variable(name));
    return set_default(options, option);
}

// An entry of the environment is NAME=value.
static bool is_entry_of(const char *entry, const char *name) {
    size_t length = strlen(name);
    return strncmp(entry, name, length) == 0 && entry[length] == '=';
}

static bool is_expected(const char *entry) {
    for (size_t i = 0; i < option_count; i++) {
        char name[NAME_SIZE];
        write_variable_name(&option_table[i], name);
        if (has_variable(&option_table[i]) && is_entry_of(entry, name))
            return true;
    }
    for (size_t i = 0; i < COUNT_OF(injected_by_kubernetes); i++) {
        if (fnmatch(injected_by_kubernetes[i], entry, 0) == 0)
            return true;
    }
    return is_entry_of(entry, STORE_FILE_VARIABLE);
}

// The first name in an environment file from Windows has a byte-order mark before it.
static bool seems_meant_for_us(const char *entry) {
    return strncasecmp(entry + text_bom_length(entry), PREFIX, strlen(PREFIX)) == 0;
}

void environment_warn(void) {
    for (char **entry = environ; *entry; entry++) {
        if (seems_meant_for_us(*entry) && !is_expected(*entry))
            log_line("warning: ignoring the unknown variable '%.*s'; see bridge-game --help",
                     (int)strcspn(*entry, "="), *entry);
    }
}
