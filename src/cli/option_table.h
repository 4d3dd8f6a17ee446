// Every option: its flag, its default, its help and how its value is read.
#pragma once

#include "options.h"

typedef struct Option Option;

// A value on its way into the options.
typedef struct {
    const Option *option;
    const char *source;  // the flag or variable, for messages
    const char *written; // as it was given
    char *value;         // without the white space round it; it lasts as long as the options
    void *field;
} Setting;

struct Option {
    const char *flag;     // without the dashes
    const char *argument; // its name in the help; NULL for a switch
    const char *fallback; // the default, as it would be typed, or NULL
    const char *help;
    unsigned commands; // the set that takes it, with bit `1 << command`
    // Stores the value in its field, or logs one line. That never shows the value: in the wrong
    // place or the right one, it may hold a password.
    bool (*read)(const Setting *setting);
    size_t offset; // of the field in Options
    int least, most;
};

enum { OPTION_COUNT = 15 };

extern const Option option_table[OPTION_COUNT];

bool option_is_for(const Option *option, Command command);
// Reads `written` into the option's field, or logs one line that names `source`.
bool option_set(Options *options, const Option *option, const char *source, const char *written);
