#include "option_table.h"

#include "common/log.h"
#include "common/text.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static bool read_host(const Setting *setting, Options *options) {
    return setting_read_host(setting, &options->server.host);
}

static bool read_port(const Setting *setting, Options *options) {
    return setting_read_number(setting, 0, 65535, &options->server.port);
}

static bool read_store(const Setting *setting, Options *options) {
    return setting_read_store(setting, &options->store.location);
}

static bool read_threads(const Setting *setting, Options *options) {
    return setting_read_number(setting, 1, 256, &options->server.threads);
}

static bool read_ttl(const Setting *setting, Options *options) {
    return setting_read_number(setting, 1, INT32_MAX, &options->store.ttl);
}

static bool read_max_games(const Setting *setting, Options *options) {
    return setting_read_number(setting, 1, 1000000000, &options->store.max_games);
}

static bool read_max_connections(const Setting *setting, Options *options) {
    return setting_read_number(setting, 1, 10000000, &options->server.max_connections);
}

static bool read_max_header_size(const Setting *setting, Options *options) {
    return setting_read_number(setting, 4096, 1048576, &options->server.max_header_size);
}

static bool read_create_rate(const Setting *setting, Options *options) {
    return setting_read_number(setting, 0, INT32_MAX, &options->server.create_rate);
}

static bool read_trust_proxy(const Setting *setting, Options *options) {
    return setting_read_number(setting, 0, 100, &options->server.trust_proxy);
}

static bool read_timeout(const Setting *setting, Options *options) {
    return setting_read_number(setting, 1, INT32_MAX, &options->server.timeout);
}

static bool read_cors_origin(const Setting *setting, Options *options) {
    return setting_read_origins(setting, &options->server.cors_origins);
}

static bool read_access_log(const Setting *setting, Options *options) {
    return setting_read_switch(setting, &options->server.access_log);
}

static bool read_metrics(const Setting *setting, Options *options) {
    return setting_read_switch(setting, &options->server.metrics);
}

static bool read_no_metrics(const Setting *setting, Options *options) {
    return setting_read_switch(setting, &options->no_metrics);
}

static bool read_allow_preset(const Setting *setting, Options *options) {
    return setting_read_switch(setting, &options->server.allow_preset);
}

static bool read_lang(const Setting *setting, Options *options) {
    return setting_read_language(setting, &options->language);
}

static bool read_bridge(const Setting *setting, Options *options) {
    return setting_read_bridge(setting, &options->preset);
}

static bool read_replace(const Setting *setting, Options *options) {
    return setting_read_switch(setting, &options->replace);
}

static bool read_quiet(const Setting *setting, Options *options) {
    return setting_read_switch(setting, &options->quiet);
}

const Option option_table[] = {
    {
        .flag = "host",
        .value_name = "HOST",
        .default_value = "127.0.0.1",
        .help = "an IPv4 or IPv6 address, or a name",
        .commands = {[COMMAND_SERVE] = true, [COMMAND_HEALTH] = true},
        .read = read_host,
    },
    {
        .flag = "port",
        .value_name = "PORT",
        .default_value = "8080",
        .help = "0 picks a free one",
        .commands = {[COMMAND_SERVE] = true, [COMMAND_HEALTH] = true},
        .read = read_port,
    },
    {
        .flag = "store",
        .value_name = "STORE",
        .default_value = DEFAULT_STORE,
        .help = "a file, memory or postgresql://...",
        .commands = {[COMMAND_SERVE] = true, [COMMAND_BACKUP] = true, [COMMAND_RESTORE] = true},
        .read = read_store,
    },
    {
        .flag = "threads",
        .value_name = "N",
        .help = "HTTP threads (the usable cores, at most 8)",
        .commands = {[COMMAND_SERVE] = true},
        .read = read_threads,
    },
    {
        .flag = "ttl",
        .value_name = "SECONDS",
        .default_value = "86400",
        .help = "a game's life after its last change",
        .commands = {[COMMAND_SERVE] = true},
        .read = read_ttl,
    },
    {
        .flag = "max-games",
        .value_name = "N",
        .default_value = "1000000",
        .help = "unexpired games",
        .commands = {[COMMAND_SERVE] = true},
        .read = read_max_games,
    },
    {
        .flag = "max-connections",
        .value_name = "N",
        .default_value = "16384",
        .help = "connections kept open",
        .commands = {[COMMAND_SERVE] = true},
        .read = read_max_connections,
    },
    {
        .flag = "max-header-size",
        .value_name = "BYTES",
        // Browsers send other programs' localhost cookies too, and a cookie takes twice its size.
        .default_value = "32768",
        .help = "for the headers of a request and its reply",
        .commands = {[COMMAND_SERVE] = true},
        .read = read_max_header_size,
    },
    {
        .flag = "create-rate",
        .value_name = "N",
        .default_value = "600",
        .help = "new games a minute per client; 0 is no limit",
        .commands = {[COMMAND_SERVE] = true},
        .read = read_create_rate,
    },
    {
        .flag = "trust-proxy",
        .value_name = "N",
        .default_value = "0",
        .help = "entries that your proxies add to X-Forwarded-For",
        .commands = {[COMMAND_SERVE] = true},
        .read = read_trust_proxy,
    },
    {
        .flag = "timeout",
        .value_name = "SECONDS",
        .default_value = "75",
        .help = "to send a whole request",
        .commands = {[COMMAND_SERVE] = true},
        .read = read_timeout,
    },
    {
        .flag = "cors-origin",
        .value_name = "ORIGIN",
        .help = "a page's origin to allow; repeatable (any)",
        .commands = {[COMMAND_SERVE] = true},
        .read = read_cors_origin,
    },
    {
        .flag = "access-log",
        .is_switch = true,
        .help = "a JSON line a request, on standard output",
        .commands = {[COMMAND_SERVE] = true},
        .read = read_access_log,
    },
    {
        .flag = "metrics",
        .is_switch = true,
        .help = "serve /metrics, to anyone who can reach the server",
        .commands = {[COMMAND_SERVE] = true},
        .read = read_metrics,
    },
    {
        .flag = "no-metrics",
        .is_switch = true,
        .help = "keep /metrics off, whatever --metrics says",
        .commands = {[COMMAND_SERVE] = true},
        .read = read_no_metrics,
    },
    {
        .flag = "allow-preset",
        .is_switch = true,
        .help = "let clients choose the bridge, for tests",
        .commands = {[COMMAND_SERVE] = true},
        .read = read_allow_preset,
    },
    {
        .flag = "lang",
        .value_name = "ko|en",
        .default_value = "ko",
        .help = "the language",
        .commands = {[COMMAND_PLAY] = true},
        .read = read_lang,
    },
    {
        .flag = "bridge",
        .value_name = "UDD",
        .help = "play this bridge, not a random one",
        .commands = {[COMMAND_PLAY] = true},
        .read = read_bridge,
    },
    {
        .flag = "replace",
        .is_switch = true,
        .help = "go ahead even if the store has games, which are lost",
        .commands = {[COMMAND_RESTORE] = true},
        .read = read_replace,
    },
    {
        .flag = "quiet",
        .is_switch = true,
        .help = "say nothing unless something is wrong",
        .commands = {[COMMAND_BACKUP] = true},
        .read = read_quiet,
    },
};

const size_t option_count = COUNT_OF(option_table);
static_assert(COUNT_OF(option_table) <= MOST_OPTIONS, "MOST_OPTIONS has room for every option");

// Returns a copy that lasts as long as the options, or logs one line and returns NULL.
static char *keep_copy(Options *options, const char *text) {
    char *copy = strdup(text);
    if (!copy) {
        log_error("out of memory");
        return NULL;
    }
    if (!text_list_append(&options->texts, copy)) {
        free(copy);
        return NULL;
    }
    return copy;
}

bool option_set(Options *options, const Option *option, const char *source, const char *written) {
    Setting setting = {.source = source, .written = keep_copy(options, written)};
    if (!setting.written)
        return false;
    char *untrimmed = keep_copy(options, written + text_bom_length(written));
    if (!untrimmed)
        return false;
    setting.value = text_trim(untrimmed);
    return option->read(&setting, options);
}
