#include "options.h"
#include "signals.h"

#include "common/log.h"
#include "console/console.h"
#include "http/http.h"
#include "store/backup.h"
#include "store/restore.h"

#include <fcntl.h>
#include <sodium.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, EXIT_INCOMPLETE = 3 };

// With a standard stream closed, the store could be given its descriptor, and then the log's lines.
static void fill_standard_streams(void) {
    int descriptor;
    do
        descriptor = open("/dev/null", O_RDWR);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    close(descriptor);
}

static bool serve_until_stopped(const ServerConfig *config, Store *store, int listener) {
    int stop = signals_open_stop_descriptor();
    if (stop < 0)
        return log_error("out of descriptors");
    return server_run(config, store, listener, stop);
}

// The port comes first, so that a second server started by mistake leaves no file behind.
static bool serve(const Options *options) {
    fill_standard_streams();
    signals_exit_on_stop();
    int listener = http_listen(options->server.host, options->server.port);
    if (listener < 0)
        return false;
    Store *store = store_open(&options->store);
    if (!store)
        return false;
    bool served = serve_until_stopped(&options->server, store, listener);
    signals_note_all_answered();
    store->close(store);
    return served;
}

static int random_side(void *context) {
    return (int)randombytes_uniform(2);
}

static bool play(const Options *options) {
    Console console = {
        .in = stdin,
        .out = stdout,
        .language = options->language,
        .generator = {.generate = random_side},
        .preset = options->preset,
    };
    return console_play(&console);
}

static bool restore(const Options *options) {
    fill_standard_streams();
    return store_restore(options->store.location, options->file, options->replace);
}

static int back_up(const Options *options) {
    fill_standard_streams();
    switch (store_backup(options->store.location, options->file, options->quiet)) {
    case BACKUP_WHOLE:
        return EXIT_SUCCESS;
    case BACKUP_INCOMPLETE:
        return EXIT_INCOMPLETE;
    case BACKUP_FAILED:
        return EXIT_FAILURE;
    }
    abort();
}

static int exit_status(bool succeeded) {
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run_command(const Options *options) {
    if (sodium_init() < 0) {
        log_error("cannot start libsodium");
        return EXIT_FAILURE;
    }
    if (options->command != COMMAND_SERVE)
        signals_abandon_on_stop();
    switch (options->command) {
    case COMMAND_SERVE:
        return exit_status(serve(options));
    case COMMAND_PLAY:
        return exit_status(play(options));
    case COMMAND_HEALTH:
        return exit_status(server_is_healthy(options->server.host, options->server.port));
    case COMMAND_BACKUP:
        return back_up(options);
    case COMMAND_RESTORE:
        return exit_status(restore(options));
    case COMMAND_HELP:
        options_print_help(stdout);
        return EXIT_SUCCESS;
    case COMMAND_VERSION:
        puts("bridge-game " BRIDGE_GAME_VERSION);
        return EXIT_SUCCESS;
    case COMMAND_COUNT:
        break;
    }
    abort();
}

static bool flush_output(void) {
    if (fflush(stdout) != 0 || ferror(stdout))
        return log_error("cannot write to standard output");
    return true;
}

int main(int count, char **arguments) {
    signals_ignore_write_errors();
    // A program can be started without even its own name.
    char **after_name = count > 0 ? arguments + 1 : arguments;
    Options options;
    int status = EXIT_USAGE;
    if (options_read(&options, after_name)) {
        status = run_command(&options);
        if (!flush_output())
            status = EXIT_FAILURE;
    }
    options_release(&options);
    return status;
}
