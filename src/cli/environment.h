// Options from environment variables.
#pragma once

#include "option_table.h"

// Sets an option that no flag gave, from its variable or else its default. Logs one line if it
// fails.
bool environment_set(Options *options, const Option *option);

// If the command reads variables, this warns of those that seem meant for it, but have no effect.
void environment_warn(Command command);
