#include "clock.h"

#include <time.h>

int64_t clock_ticks(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

int64_t clock_now(void) {
    struct timespec now; // time() would lag by up to a kernel tick.
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec;
}

char *clock_write(int64_t seconds, char text[static CLOCK_TEXT_SIZE]) {
    time_t time = seconds;
    struct tm parts;
    gmtime_r(&time, &parts);
    strftime(text, CLOCK_TEXT_SIZE, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return text;
}
