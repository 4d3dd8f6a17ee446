// The game at a terminal.
#pragma once

#include "bridge/game.h"
#include "common/problem.h"

#include <stdio.h>

typedef struct {
    FILE *in;
    FILE *out;
    Language language;
    BridgeNumberGenerator generator;
    Bridge preset; // played in place of a generated bridge, unless its size is 0
} Console;

// Plays one game. False if it could not be finished.
bool console_play(const Console *console);
