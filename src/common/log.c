#include "log.h"
#include "clock.h"
#include "text.h"

#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A pipe with any room takes a whole line. O_NONBLOCK is no alternative: it would also change the
// stream for every other process that shares it. One lock serves both streams, as they are often
// one pipe.
bool log_write(int descriptor, const char *line, size_t size) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct pollfd stream = {.fd = descriptor, .events = POLLOUT};
    ssize_t written = -1;
    pthread_mutex_lock(&lock);
    bool has_room = poll(&stream, 1, 0) == 1;
    if (has_room)
        written = write(descriptor, line, size);
    pthread_mutex_unlock(&lock);
    return written == (ssize_t)size;
}

__attribute__((format(printf, 2, 0))) static void write_line(const char *prefix, const char *format,
                                                             va_list arguments) {
    char text[PIPE_BUF - 16];
    char line[PIPE_BUF];
    vsnprintf(text, sizeof text, format, arguments);
    text_flatten(text);
    snprintf(line, sizeof line, "%s %s\n", prefix, text_trim(text));
    log_write(STDERR_FILENO, line, strlen(line));
}

bool log_is_due(_Atomic int64_t *due_at) {
    int64_t now = clock_ticks();
    int64_t due = *due_at;
    if (now < due)
        return false;
    // Of several threads that find the warning due, only one succeeds in postponing it.
    return atomic_compare_exchange_strong(due_at, &due, now + 60 * SECOND);
}

void log_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line("bridge-game:", format, arguments);
    va_end(arguments);
}

bool log_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line("[ERROR]", format, arguments);
    va_end(arguments);
    return false;
}

void *calloc_or_log(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory)
        log_error("out of memory");
    return memory;
}
