// One SQL statement, with its parameters and its result. Every parameter is sent as text.
#pragma once

#include <libpq-fe.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PARAMETER_LIMIT = 16 };

typedef struct {
    char *text; // It is NULL until the parameter is bound.
    size_t length;
    size_t capacity;
} Parameter;

// It starts zeroed but for its `sql`, and ends with statement_release.
typedef struct {
    const char *sql;
    Parameter parameters[PARAMETER_LIMIT];
    bool out_of_memory; // A parameter could not be bound, so the statement cannot be sent.
    PGresult *result;
} Statement;

// Parameters are numbered from 0 here, so `index` 0 is $1.
void statement_bind_text(Statement *statement, int index, const char *text);
void statement_bind_number(Statement *statement, int index, int64_t number);

// Each of these adds one element to a parameter that is an array. The text must hold no quote and
// no backslash.
void statement_append_text(Statement *statement, int index, const char *text);
void statement_append_number(Statement *statement, int index, int64_t number);

// Reads a number from the result.
int64_t statement_number(const Statement *statement, int row, int column);

void statement_release(Statement *statement);
