#include "variables.h"

#include "common/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "BRIDGE_"

// Kubernetes injects these for each service, and so for any whose name starts with "bridge". They
// are patterns for NAME=value.
static const char *const injected_by_kubernetes[] = {
    "*_SERVICE_HOST=*", "*_SERVICE_PORT*=*",    "*_PORT=tcp://*",       "*_PORT=udp://*",
    "*_PORT=sctp://*",  "*_PORT_[0-9]*_TCP*=*", "*_PORT_[0-9]*_UDP*=*", "*_PORT_[0-9]*_SCTP*=*",
};

// Only the options of serve are variables too.
bool variable_name_of(const Option *option, char name[static VARIABLE_NAME_SIZE]) {
    if (!option->commands[COMMAND_SERVE])
        return false;
    snprintf(name, VARIABLE_NAME_SIZE, PREFIX "%s", option->flag);
    for (char *letter = name; *letter; letter++) {
        if (*letter == '-')
            *letter = '_';
        else
            *letter = (char)toupper(*letter);
    }
    return true;
}

const char *variable_value(const char *name) {
    const char *value = getenv(name);
    if (!value || strspn(value, " \t\r\n\v\f") == strlen(value))
        return NULL;
    return value;
}

bool variable_is_blank(const char *name) {
    return getenv(name) && !variable_value(name);
}

static bool is_entry_of(const char *entry, const char *name) {
    size_t length = strlen(name);
    return strncmp(entry, name, length) == 0 && entry[length] == '=';
}

static bool is_expected(const char *entry) {
    for (size_t i = 0; i < option_count; i++) {
        char name[VARIABLE_NAME_SIZE];
        bool has_variable = variable_name_of(&option_table[i], name);
        if (has_variable && is_entry_of(entry, name))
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

bool variable_is_unknown(const char *entry) {
    return seems_meant_for_us(entry) && !is_expected(entry);
}

// A line such as "BRIDGE_STORE: postgresql://name:password@db?a=b" has a password before its =.
char *variable_show_name(const char *entry, char name[static SHOWN_NAME_SIZE]) {
    size_t shown = strcspn(entry, "=:@");
    const char *ellipsis = shown < strcspn(entry, "=") ? "..." : "";
    snprintf(name, SHOWN_NAME_SIZE, "%.*s%s", (int)shown, entry, ellipsis);
    return name;
}
