#include "environment.h"
#include "default_store.h"
#include "variables.h"

#include "common/log.h"
#include "common/text.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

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
    snprintf(path, sizeof path, "%s", variable_value(STORE_FILE_VARIABLE));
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

static bool set_store(Options *options, const Option *option) {
    if (variable_value(STORE_FILE_VARIABLE))
        return set_store_from_file(options, option);
    if (variable_value("BRIDGE_STORE"))
        return option_set(options, option, "BRIDGE_STORE", variable_value("BRIDGE_STORE"));
    if (!default_store_check(option->default_value))
        return false;
    return set_default(options, option);
}

static bool set_port(Options *options, const Option *option) {
    const char *own = variable_value("BRIDGE_PORT");
    if (own && strncmp(own, "tcp://", 6) == 0)
        log_line("warning: ignoring BRIDGE_PORT=tcp://..., which Kubernetes sets for a service "
                 "named bridge");
    else if (own)
        return option_set(options, option, "BRIDGE_PORT", own);
    if (variable_value("PORT"))
        return option_set(options, option, "PORT", variable_value("PORT"));
    return set_default(options, option);
}

bool environment_set(Options *options, const Option *option) {
    if (strcmp(option->flag, "port") == 0)
        return set_port(options, option);
    if (strcmp(option->flag, "store") == 0)
        return set_store(options, option);
    char name[VARIABLE_NAME_SIZE];
    bool has_variable = variable_name_of(option, name);
    if (has_variable && variable_value(name))
        return option_set(options, option, name, variable_value(name));
    return set_default(options, option);
}

static bool reads_variables(Command command) {
    for (size_t i = 0; i < option_count; i++) {
        char name[VARIABLE_NAME_SIZE];
        bool has_variable = variable_name_of(&option_table[i], name);
        if (has_variable && option_table[i].commands[command])
            return true;
    }
    return false;
}

void environment_warn(Command command) {
    if (!reads_variables(command))
        return;
    for (char **entry = environ; *entry; entry++) {
        char name[SHOWN_NAME_SIZE];
        if (variable_is_unknown(*entry))
            log_line("warning: ignoring the unknown variable '%s'; see bridge-game --help",
                     variable_show_name(*entry, name));
    }
}
