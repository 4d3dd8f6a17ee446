// The tiles on which a game's attempts ended.
#pragma once

#include "record.h"

enum { FALLS_TEXT_SIZE = FALLS_LIMIT * sizeof "20" };

// Notes the fall that has just happened.
void falls_add(Record *record);

// Writes the falls as they are stored, such as "2,5,5".
void falls_format(const Record *record, char text[static FALLS_TEXT_SIZE]);
// Reads that text into a record that has all else. Returns false if the game cannot have had those
// falls.
bool falls_parse(Record *record, const char *text);
