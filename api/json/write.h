// Every JSON document that the server writes. Each returns its length, or 0 if it did not fit.
#pragma once

#include "bridge/record.h"

#include <stddef.h>

enum { JSON_LIMIT = 2048 }; // the longest, a 409 with twenty steps, is about 1,400 bytes

typedef struct {
    const char *title, *code, *detail;
    int status;
    const Record *game; // or NULL
} ProblemBody;

typedef struct {
    const char *time, *client, *method, *route;
    const char *game, *code; // or NULL
    int status;
    int64_t microseconds;
} LogEntry;

size_t json_write_game(char out[static JSON_LIMIT], const Record *record);
size_t json_write_problem(char out[static JSON_LIMIT], const ProblemBody *problem);
size_t json_write_log_entry(char out[static JSON_LIMIT], const LogEntry *entry);
