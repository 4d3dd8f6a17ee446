#include "signals.h"

#include "store/leftovers.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

// A container is killed 10 seconds after its SIGTERM. Only a hung disk or resolver takes this long.
enum { STOP_SECONDS = 8 };

static atomic_int stop_descriptor = -1;
static atomic_bool is_stopping;
static atomic_bool all_answered;

// log_line takes a lock, and so is not safe in a signal's handler. Like it, this never waits.
static void log_from_handler(const char *line) {
    struct pollfd stream = {.fd = STDERR_FILENO, .events = POLLOUT};
    if (poll(&stream, 1, 0) != 1)
        return;
    ssize_t written = write(STDERR_FILENO, line, strlen(line));
    (void)written;
}

static void on_stop_overdue(int number) {
    if (all_answered)
        _exit(0);
    log_from_handler("[ERROR] the store is not responding; stopping without it\n");
    _exit(1);
}

static const char *line_for_stop(int number) {
    if (number == SIGINT)
        return "bridge-game: stopping on SIGINT\n";
    if (number == SIGHUP)
        return "bridge-game: stopping on SIGHUP\n";
    return "bridge-game: stopping on SIGTERM\n";
}

static void on_stop(int number) {
    bool was_stopping = atomic_exchange(&is_stopping, true);
    if (was_stopping)
        return;
    int interrupted_errno = errno;
    log_from_handler(line_for_stop(number));
    if (stop_descriptor < 0)
        _exit(0);
    alarm(STOP_SECONDS);
    eventfd_write(stop_descriptor, 1);
    errno = interrupted_errno;
}

static void set_handler(int number, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(number, &action, NULL);
}

static bool is_ignored(int number) {
    struct sigaction current = {0};
    sigaction(number, NULL, &current);
    return current.sa_handler == SIG_IGN;
}

void signals_ignore_write_errors(void) {
    set_handler(SIGPIPE, SIG_IGN);
    set_handler(SIGXFSZ, SIG_IGN);
}

void signals_exit_on_stop(void) {
    set_handler(SIGTERM, on_stop);
    set_handler(SIGINT, on_stop);
    // nohup leaves SIGHUP ignored, and it is to stay so.
    if (!is_ignored(SIGHUP))
        set_handler(SIGHUP, on_stop);
    set_handler(SIGALRM, on_stop_overdue);
}

int signals_open_stop_descriptor(void) {
    stop_descriptor = eventfd(0, EFD_CLOEXEC);
    return stop_descriptor;
}

void signals_note_all_answered(void) {
    all_answered = true;
}

// Dying of the signal tells a shell to stop its script too. Process 1 cannot, so it exits with the
// status that a shell would report.
static void on_abandon(int number) {
    leftovers_remove();
    if (getpid() == 1)
        _exit(128 + number);
    set_handler(number, SIG_DFL);
    raise(number);
}

void signals_abandon_on_stop(void) {
    set_handler(SIGTERM, on_abandon);
    // nohup leaves SIGHUP ignored, and a script's & does the same for SIGINT.
    if (!is_ignored(SIGINT))
        set_handler(SIGINT, on_abandon);
    if (!is_ignored(SIGHUP))
        set_handler(SIGHUP, on_abandon);
}
