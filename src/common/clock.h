#pragma once

#include <stdint.h>

#define MILLISECOND INT64_C(1000)
#define SECOND INT64_C(1000000)

enum { CLOCK_TEXT_SIZE = sizeof "2027-01-01T12:00:00Z" };
// The last second that has a four-digit year.
#define CLOCK_LAST_SECOND INT64_C(253402300799)

// Microseconds on a clock that never steps, for deadlines and durations.
int64_t clock_ticks(void);
// Whole seconds since 1970, for expiry.
int64_t clock_now(void);
// Writes RFC 3339 in UTC, and returns `text`.
char *clock_write(int64_t seconds, char text[static CLOCK_TEXT_SIZE]);
