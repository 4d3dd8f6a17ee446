// One value from a flag or a variable, and the ways to read it. Each reader logs one line and
// returns false if the value is wrong. That line never shows the value, which may hold a password,
// whether it is in the wrong place or the right one.
#pragma once

#include "api/server.h"
#include "common/problem.h"

// Both texts last as long as the options do.
typedef struct {
    const char *source;  // the flag or the variable, for messages
    const char *written; // the value as it was given
    char *value;         // the value without the white space round it
} Setting;

bool setting_read_number(const Setting *setting, int least, int most, int *number);
bool setting_read_switch(const Setting *setting, bool *is_on);
bool setting_read_host(const Setting *setting, const char **host);
bool setting_read_store(const Setting *setting, const char **location);
// This adds to the list.
bool setting_read_origins(const Setting *setting, TextList *origins);
bool setting_read_language(const Setting *setting, Language *language);
bool setting_read_bridge(const Setting *setting, Bridge *bridge);

// The list keeps the pointer. Logs one line and returns false if out of memory.
bool text_list_append(TextList *list, char *item);
