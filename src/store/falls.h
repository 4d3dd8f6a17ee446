#pragma once

#include "bridge/record.h"

enum { FALLS_TEXT_SIZE = FALLS_LIMIT * sizeof "20" };

// Notes the fall that has just happened.
void falls_add(Record *record);

// The falls as they are stored, such as "2,5,5".
void falls_format(const Record *record, char text[static FALLS_TEXT_SIZE]);
// Adds them to a record that has all else, altering `text`. False if that game cannot have had
// them.
bool falls_parse(Record *record, char *text);
