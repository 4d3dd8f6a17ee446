// libpq's messages about a URL quote it, and a password with a bare / or @ spills into the host,
// port or database that its other messages name. So a URL is checked first, in our own words.
#include "url.h"

#include "common/log.h"
#include "common/text.h"

#include <libpq-fe.h>
#include <string.h>

static const char *value_of(const PQconninfoOption *option, const char *keyword) {
    while (option->keyword && strcmp(option->keyword, keyword) != 0)
        option++;
    return option->val ? option->val : "";
}

// libpq is asked about a URL that has nothing but this parameter. It knows ssl only as ssl=true.
static bool is_known(const char *parameter) {
    char url[128];
    int name_length = (int)strcspn(parameter, "=");
    const char *value = parameter + name_length + 1;
    bool is_true = strncmp(value, "true", strlen("true")) == 0;
    snprintf(url, sizeof url, "postgresql://?%.*s=%s", name_length, parameter,
             is_true ? "true" : "other");
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    bool is_accepted = options != NULL;
    PQconninfoFree(options);
    return is_accepted;
}

// Returns the first parameter that libpq does not know, or NULL.
static const char *unknown_parameter(const char *url) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-.";
    const char *separator = strchr(url, '?');
    while (separator) {
        const char *parameter = separator + 1;
        size_t name_length = strspn(parameter, letters);
        if (name_length > 0 && parameter[name_length] == '=' && !is_known(parameter))
            return parameter;
        separator = strchr(parameter, '&');
    }
    return NULL;
}

// Returns whether a parameter's value has an = of its own, as in options=-csearch_path=games.
static bool has_second_equals_sign(const char *url) {
    const char *separator = strchr(url, '?');
    while (separator) {
        const char *parameter = separator + 1;
        const char *end = parameter + strcspn(parameter, "&");
        const char *first = memchr(parameter, '=', (size_t)(end - parameter));
        if (first && memchr(first + 1, '=', (size_t)(end - first - 1)))
            return true;
        separator = strchr(parameter, '&');
    }
    return false;
}

static bool starts_with_any(const char *parameter, const char *const *starts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strncasecmp(parameter, starts[i], strlen(starts[i])) == 0)
            return true;
    }
    return false;
}

// Other clients choose a schema by these names.
static bool names_schema(const char *parameter) {
    static const char *const starts[] = {"schema=", "currentSchema=", "search_path="};
    return starts_with_any(parameter, starts, COUNT_OF(starts));
}

// Other clients write ssl, sslMode, useSSL or tls.
static bool names_tls(const char *parameter) {
    static const char *const starts[] = {"ssl", "useSSL", "tls"};
    return starts_with_any(parameter, starts, COUNT_OF(starts));
}

static bool refuse_malformed(void) {
    return log_error("the PostgreSQL URL is malformed; its form is "
                     "postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with any @, /, ?, &, = or %% "
                     "inside a part percent-encoded");
}

static bool refuse_unparsed(const char *url) {
    const char *parameter = unknown_parameter(url);
    if (!parameter && has_second_equals_sign(url))
        return log_error("the PostgreSQL URL has an = inside a parameter's value; write that one "
                         "as %%3D, as in options=-csearch_path%%3DNAME");
    if (!parameter)
        return refuse_malformed();
    // What follows a password may be a part of it, and so must not be shown.
    const char *password = strstr(url, "password=");
    if (password && password < parameter)
        return log_error("the PostgreSQL URL has a parameter after the password that libpq does "
                         "not know; remove it, or write an & in the password as %%26");
    const char *advice = "remove it";
    if (names_schema(parameter))
        advice = "write options=-csearch_path%3DNAME in its place or, behind PgBouncer, remove it "
                 "and run ALTER ROLE ... SET search_path = NAME";
    if (names_tls(parameter))
        advice = "write sslmode in its place, as in sslmode=require";
    return log_error("the PostgreSQL URL has the parameter '%.*s', which libpq does not know; %s",
                     (int)strcspn(parameter, "="), parameter, advice);
}

static bool check_options(const PQconninfoOption *options) {
    // Before version 16, libpq takes "system" for a missing file, and may connect unverified.
    if (strcmp(value_of(options, "sslrootcert"), "system") == 0 && PQlibVersion() < 160000)
        return log_error("sslrootcert=system needs libpq 16; with this one, write "
                         "sslmode=verify-full&sslrootcert=/etc/ssl/certs/ca-certificates.crt");
    const char *ports = value_of(options, "port");
    if (strspn(ports, "0123456789,") != strlen(ports))
        return refuse_malformed();
    return true;
}

bool pg_check_url(const char *url) {
    const char *authority = strstr(url, "://") + strlen("://");
    const char *last_at_sign = strrchr(authority, '@');
    const char *first_separator = strpbrk(authority, "@/?");
    if (last_at_sign && last_at_sign != first_separator)
        return refuse_malformed();
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    if (!options)
        return refuse_unparsed(url);
    bool is_valid = check_options(options);
    PQconninfoFree(options);
    return is_valid;
}
