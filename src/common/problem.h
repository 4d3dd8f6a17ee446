// Everything that a player can be told is wrong, in English and in Korean.
#pragma once

#include "language.h"

// Several problems share a code where the cause, and so the advice, differs.
typedef enum {
    PROBLEM_NONE,
    PROBLEM_JSON,
    PROBLEM_JSON_ENCODING,
    PROBLEM_JSON_END,
    PROBLEM_JSON_REPEATED,
    PROBLEM_FORM_ENCODING,
    PROBLEM_MULTIPART,
    PROBLEM_MEMBER,
    PROBLEM_MEMBER_IN_QUERY,
    PROBLEM_SIZE,
    PROBLEM_MOVE,
    PROBLEM_MOVE_CASE,
    PROBLEM_COMMAND,
    PROBLEM_COMMAND_CASE,
    PROBLEM_VERSION,
    PROBLEM_AFTER,
    PROBLEM_WAIT,
    PROBLEM_SEED,
    PROBLEM_BRIDGE,
    PROBLEM_BRIDGE_SIZE,
    PROBLEM_PRESET_DISABLED,
    PROBLEM_GAME_NOT_FOUND,
    PROBLEM_GAME_ID,
    PROBLEM_ROUTE_NOT_FOUND,
    PROBLEM_METHOD,
    PROBLEM_RETRY_REQUIRED,
    PROBLEM_NOT_FALLEN,
    PROBLEM_GAME_OVER,
    PROBLEM_STALE_VERSION,
    PROBLEM_BODY_TOO_LARGE,
    PROBLEM_RATE_LIMITED,
    PROBLEM_INTERNAL,
    PROBLEM_SERVER_FULL,
    PROBLEM_TOO_MANY_WATCHERS,
    PROBLEM_STORE_UNAVAILABLE,
    PROBLEM_INPUT_ENDED,
    PROBLEM_LINE_TOO_LONG,
} Problem;

// A program writes its requests as JSON, and a person with curl writes them as forms.
typedef enum { SPELLING_JSON, SPELLING_FORM, SPELLING_COUNT } Spelling;

typedef struct {
    int status;
    const char *title; // the status's
    const char *code;
    // A text that ends in ": " is followed by its subject: a member or a place, say.
    Words text;
    Words form_text; // Only a problem whose `text` speaks of JSON has this.
} ProblemInfo;

ProblemInfo problem_info(Problem problem);
const char *problem_text(Problem problem, Spelling spelling, Language language);

// What is wrong with `text` as a move or as a command, typed or sent.
Problem problem_with_move(const char *text);
Problem problem_with_command(const char *text);
