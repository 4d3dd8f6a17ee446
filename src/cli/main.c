#include "options.h"
#include "signals.h"

#include "bridge/console.h"
#include "bridge/log.h"

#include <fcntl.h>
#include <sodium.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

// With a standard stream closed, the store could be given its descriptor, and then the log's lines.
static void fill_standard_streams(void) {
    int descriptor;
    do
        descriptor = open("/dev/null", O_RDWR);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    close(descriptor);
}

// The port comes first, so that a second server started by mistake leaves no file behind.
static bool serve(const Options *options) {
    fill_standard_streams();
    signals_install();
    int listener = server_listen(options->server.host, options->server.port);
    Store *store = listener < 0 ? NULL : store_open(&options->store);
    if (!store)
        return false;
    int stop = signals_request_stop();
    bool served = stop < 0 ? log_error("out of descriptors")
                           : server_run(&options->server, store, listener, stop);
    signals_note_drained();
    store->close(store);
    return served;
}

static int random_side(void *context) {
    return (int)randombytes_uniform(2);
}

static bool play(const Options *options) {
    Console console = {stdin, stdout, options->language, {random_side, NULL}, options->preset};
    return console_play(&console);
}

static bool back_up(const Options *options) {
    signals_hold(); // so that no partial copy is left behind
    return store_backup(options->store.location, options->backup);
}

static bool flush_output(void) {
    return (fflush(stdout) == 0 && !ferror(stdout)) || log_error("cannot write to standard output");
}

static bool run(const Options *options) {
    if (sodium_init() < 0)
        return log_error("cannot start libsodium");
    switch (options->command) {
    case COMMAND_SERVE:
        return serve(options);
    case COMMAND_PLAY:
        return play(options);
    case COMMAND_HEALTH:
        return server_is_healthy(options->server.host, options->server.port);
    case COMMAND_BACKUP:
        return back_up(options);
    case COMMAND_HELP:
        options_print_help(stdout);
        return true;
    default:
        return puts("bridge-game " BRIDGE_GAME_VERSION) >= 0;
    }
}

int main(int count, char **arguments) {
    Options options;
    int status = EXIT_USAGE;
    signals_ignore_write_errors();
    if (options_read(&options, arguments + (count > 0))) {
        bool succeeded = run(&options);
        status = flush_output() && succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    options_release(&options);
    return status;
}
