// Every JSON document that the server writes.
#pragma once

#include "store/record.h"

#include <stddef.h>

// One line, which ends in a newline and has no NUL. `text` is to be freed; it is NULL if memory ran
// out.
typedef struct {
    char *text;
    size_t size;
} Json;

typedef struct {
    const char *title;
    int status;
    const char *code;
    const char *detail;
    const char *example; // as JSON, or NULL
    const Record *game;  // or NULL
} ProblemBody;

typedef struct {
    const char *time;
    const char *client;
    const char *method;
    const char *route;
    const char *game; // or NULL
    int status;
    const char *code; // or NULL
    int64_t microseconds;
} LogEntry;

Json json_game(const Record *record);
// The game without its id.
Json json_watched_game(const Record *record);
Json json_token(const char *token);
Json json_problem(const ProblemBody *problem);
Json json_log_entry(const LogEntry *entry);
