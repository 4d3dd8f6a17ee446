#include "signals.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/eventfd.h>
#include <unistd.h>

// A container is killed 10 seconds after its SIGTERM. Only a hung disk or resolver takes this long.
enum { STOP_SECONDS = 8 };

static atomic_int stop_descriptor = -1;
static atomic_bool stopping;
static atomic_bool drained;

static void on_alarm(int number) {
    static const char line[] = "[ERROR] the store is not responding; stopping without it\n";
    if (drained)
        _exit(0);
    if (poll(&(struct pollfd){STDERR_FILENO, POLLOUT, 0}, 1, 0) == 1)
        (void)!write(STDERR_FILENO, line, sizeof line - 1);
    _exit(1);
}

static void on_stop(int number) {
    int saved = errno;
    if (stop_descriptor < 0)
        _exit(0);
    if (!atomic_exchange(&stopping, true)) {
        alarm(STOP_SECONDS);
        eventfd_write(stop_descriptor, 1);
    }
    errno = saved;
}

static void handle(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

void signals_install(void) {
    handle(SIGTERM, on_stop);
    handle(SIGINT, on_stop);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) // as nohup leaves it
        handle(SIGHUP, on_stop);
    handle(SIGALRM, on_alarm);
}

void signals_ignore_write_errors(void) {
    handle(SIGPIPE, SIG_IGN);
    handle(SIGXFSZ, SIG_IGN);
}

int signals_request_stop(void) {
    stop_descriptor = eventfd(0, EFD_CLOEXEC);
    return stop_descriptor;
}

void signals_note_drained(void) {
    drained = true;
}

void signals_hold(void) {
    const int held[] = {SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < sizeof held / sizeof *held; i++)
        handle(held[i], SIG_IGN);
}
