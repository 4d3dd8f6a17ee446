// Every option: its flag, its default, its help and how its value is read.
#pragma once

#include "options.h"

typedef struct Option Option;
struct Option {
    const char *flag;     // without the dashes
    const char *argument; // its name in the help; NULL for a switch
    const char *fallback; // the default, as it would be typed, or NULL
    const char *help;
    unsigned commands; // the set that takes it, with bit `1 << command`
    // Stores the value in `field`. Returns NULL, or what the value must be.
    const char *(*read)(const Option *option, const char *value, void *field);
    size_t offset; // of the field in Options
    int least, most;
};

enum { OPTION_COUNT = 15 };

extern const Option option_table[OPTION_COUNT];
