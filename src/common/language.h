// The languages that players are spoken to in.
#pragma once

#include <assert.h>

// English is for a client that asks for none of the others.
typedef enum { ENGLISH, KOREAN, LANGUAGE_COUNT } Language;

// One text, in every language.
typedef const char *const Words[LANGUAGE_COUNT];

// Every text is written with this, so a new language does not compile until each text has it.
#define WORDS(english, korean)                                                                     \
    { english, korean }

static_assert(sizeof((const char *[])WORDS("", "")) == sizeof(Words),
              "WORDS takes a text for each language");

// Returns the language's code, such as "ko".
const char *language_code(Language language);
