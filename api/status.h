// The HTTP statuses that the API answers with.
#pragma once

enum { STATUS_COUNT = 11 };

typedef struct {
    int code;
    const char *title;
} Status;

extern const Status statuses[STATUS_COUNT];

// The place of `code` in `statuses`.
int status_index(int code);
