// The environment's variables: their names, their values, and those that have no effect.
#pragma once

#include "option_table.h"

#define STORE_FILE_VARIABLE "BRIDGE_STORE_FILE"

enum { VARIABLE_NAME_SIZE = sizeof "BRIDGE_" + LONGEST_FLAG, SHOWN_NAME_SIZE = 128 };

// Writes the name of the option's variable: that of --max-games is BRIDGE_MAX_GAMES. Returns false
// if the option has none.
bool variable_name_of(const Option *option, char name[static VARIABLE_NAME_SIZE]);

// Returns NULL if the variable is unset or blank.
const char *variable_value(const char *name);
bool variable_is_blank(const char *name);

// An entry of the environment is NAME=value. This returns whether it seems to be meant for this
// program, but is none of its variables.
bool variable_is_unknown(const char *entry);
// Writes as much of an entry's name as is safe in a message, and returns `name`.
char *variable_show_name(const char *entry, char name[static SHOWN_NAME_SIZE]);
