// The stored columns of a game. Both databases make their tables and their statements from this one
// table, and docs/storage.md describes the result.
#pragma once

#include "falls.h"

#include <stddef.h>

#define FORMAT_VERSION 2

// A game, with those members spelled out that are stored as text.
typedef struct {
    Record record;
    char status[sizeof "playing"];
    char bridge[BRIDGE_TEXT_SIZE];
    char falls[FALLS_TEXT_SIZE];
} Values;

typedef enum { TYPE_ID, TYPE_BYTES, TYPE_TEXT, TYPE_FLAG, TYPE_NUMBER } ColumnType;

typedef struct {
    const char *name;
    ColumnType type;
    size_t offset, size; // of its member in Values
    int format;          // the version that added it
    bool changes;        // a turn can change it
} Column;

// Ends with a NULL name.
extern const Column columns[];

#define EACH_COLUMN(column) for (const Column *column = columns; column->name; column++) // NOLINT

void values_from_record(Values *values, const Record *record);
// Completes `values->record`, once each column is set. False if no play could have led to it.
bool values_to_record(Values *values);

// A column's text or bytes, and its flag or number. Setting is false if the value does not fit.
const void *column_data(const Column *column, const Values *values);
int64_t column_number(const Column *column, const Values *values);
bool column_set_data(const Column *column, Values *values, const void *data, size_t size);
bool column_set_number(const Column *column, Values *values, int64_t number);

enum { SQL_SIZE = 4096 };

// Writes out a statement, and returns `sql`. A part in braces stands for a list with an item for
// each column of a kind: {all ...}, {changing ...}, {first ...} for those of format 1, or {added
// ...} for the others. In an item, @name is the column's name, @place its place from 1, @type what
// `type_of` calls its type, and @zero its value in older rows. Elsewhere, @next is the place after
// the last.
char *columns_expand(char sql[static SQL_SIZE], const char *pattern,
                     const char *(*type_of)(const Column *));
