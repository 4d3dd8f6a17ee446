// Options from environment variables.
#pragma once

#include "option_table.h"

// Sets an option that no flag gave, from its variable or else its default. Logs one line if it
// fails.
bool environment_set(Options *options, const Option *option);

// Warns of variables that look as if they were meant for this server, but have no effect.
void environment_warn(void);
