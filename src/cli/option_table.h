// Every option: its flag, its default, its help and where its value goes.
#pragma once

#include "options.h"
#include "setting.h"

typedef struct {
    const char *flag; // without the dashes
    bool is_switch;   // The flag needs no value.
    const char *value_name;
    const char *default_value; // as it would be typed, or NULL
    const char *help;
    bool commands[COMMAND_COUNT]; // the commands that take it
    bool (*read)(const Setting *setting, Options *options);
} Option;

enum { MOST_OPTIONS = 64, LONGEST_FLAG = 24 };

extern const Option option_table[];
extern const size_t option_count;

// Reads `written` into the options, or logs one line that names `source`.
bool option_set(Options *options, const Option *option, const char *source, const char *written);
