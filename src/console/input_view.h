// The input view, the only reader of input. Each function asks until it has a good answer, and
// returns 0 if the input ends first.
#pragma once

#include "console.h"

int read_bridge_size(const Console *console);
char read_moving(const Console *console);
char read_game_command(const Console *console);
