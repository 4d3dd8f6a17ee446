// Every reply in plain text, which is for a person who plays with curl alone.
#pragma once

#include "address.h"

#include "console/console.h"
#include "store/record.h"

typedef struct {
    Console console; // It has only its `out` and its `language`.
    Address address;
} Terminal;

void terminal_welcome(const Terminal *terminal);
// Writes the game, and then the lines that can be pasted next.
void terminal_game(const Terminal *terminal, const Record *record);
void terminal_watched_game(const Terminal *terminal, const Record *record);
void terminal_token(const Terminal *terminal, const char *token);
// The game may be NULL.
void terminal_problem(const Terminal *terminal, const char *detail, const Record *game);
