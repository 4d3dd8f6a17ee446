// Every reply in plain text, which is for a person who plays with curl alone.
#pragma once

#include "address.h"

#include "console/console.h"
#include "store/record.h"

typedef struct {
    Console console; // It has only its `out` and its `language`.
    Address address;
} Terminal;

// `now` is from clock_now, and gives the date of today's bridge.
void terminal_welcome(const Terminal *terminal, int64_t now);
// Writes what comes before a new game: its commitment, and the ways to come back and to watch.
void terminal_opening(const Terminal *terminal, const Record *record, const char *token);
// Writes what comes before an unfinished game that a player has come back to: the ways to watch.
void terminal_reopening(const Terminal *terminal, const char *token);
// Ends a reply that leaves nothing to play with the line that starts a new game.
void terminal_way_on(const Terminal *terminal);
// Writes the game, and then the lines that can be pasted next.
void terminal_game(const Terminal *terminal, const Record *record);
void terminal_watched_game(const Terminal *terminal, const Record *record, const char *token);
void terminal_token(const Terminal *terminal, const char *token);
// The game may be NULL.
void terminal_problem(const Terminal *terminal, const char *detail, const Record *game);
