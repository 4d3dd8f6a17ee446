#include "bridge/clock.h"

#include <time.h>

int64_t clock_ticks(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

int64_t clock_now(void) {
    struct timespec now; // not time(), which lags by up to a kernel tick
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec;
}

const char *clock_format(int64_t seconds) {
    // Nearly every reply within one second asks for the same time, and gmtime_r takes a lock.
    static _Thread_local char text[CLOCK_TEXT_SIZE];
    static _Thread_local time_t formatted = -1;
    if (seconds != formatted) {
        struct tm parts;
        formatted = seconds;
        strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&formatted, &parts));
    }
    return text;
}
