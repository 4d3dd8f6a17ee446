// libpq's messages about a URL quote it, and a password with a bare / or @ spills into the host,
// port or database that its other messages name. So a URL is checked first, in our own words.
#include "url.h"

#include "bridge/log.h"

#include <libpq-fe.h>
#include <string.h>

static const char *value_of(const PQconninfoOption *option, const char *keyword) {
    while (option->keyword && strcmp(option->keyword, keyword) != 0)
        option++;
    return option->val ? option->val : "";
}

static bool is_known(const char *parameter) {
    char url[128];
    snprintf(url, sizeof url, "postgresql://?%.*s=true", (int)strcspn(parameter, "="), parameter);
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    PQconninfoFree(options);
    return options;
}

// The first parameter that libpq does not know, or NULL.
static const char *unknown_parameter(const char *url) {
    for (const char *at = strchr(url, '?'); at; at = strchr(at + 1, '&')) {
        size_t length = strspn(at + 1, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-.");
        if (length > 0 && at[1 + length] == '=' && !is_known(at + 1))
            return at + 1;
    }
    return NULL;
}

static bool refuse(const char *url, const char *parameter) {
    if (!parameter)
        return log_error("the PostgreSQL URL is malformed; its form is "
                         "postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with any @, /, ?, & or %% "
                         "inside a part percent-encoded");
    if (memmem(url, (size_t)(parameter - url), "password=", 9)) // it may be a part of that
        return log_error("the PostgreSQL URL has a parameter after the password that libpq does "
                         "not know; remove it, or write an & in the password as %%26");
    return log_error("the PostgreSQL URL has the parameter '%.*s', which libpq does not know; "
                     "remove it",
                     (int)strcspn(parameter, "="), parameter);
}

bool pg_check_url(const char *url) {
    const char *authority = strstr(url, "://") + 3;
    const char *last_at = strrchr(authority, '@');
    if (last_at && last_at != strpbrk(authority, "@/?"))
        return refuse(url, NULL);
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    if (!options)
        return refuse(url, unknown_parameter(url));
    const char *port = value_of(options, "port");
    bool numeric = port[strspn(port, "0123456789,")] == '\0';
    // Before version 16, libpq takes "system" for a missing file, and may connect unverified.
    bool unverified =
        strcmp(value_of(options, "sslrootcert"), "system") == 0 && PQlibVersion() < 160000;
    PQconninfoFree(options);
    if (unverified)
        return log_error("sslrootcert=system needs libpq 16; with this one, write "
                         "sslmode=verify-full&sslrootcert=/etc/ssl/certs/ca-certificates.crt");
    return numeric || refuse(url, NULL);
}
