#include "statement.h"

#include "common/text.h"

#include <stdlib.h>
#include <string.h>

enum { SIGNED_DECIMAL_SIZE = 1 + TEXT_DECIMAL_SIZE };

static void add_text(Statement *statement, int index, const char *text) {
    Parameter *parameter = &statement->parameters[index];
    size_t length = strlen(text);
    size_t needed = parameter->length + length + 1;
    if (needed > parameter->capacity) {
        size_t capacity = 2 * needed + 64;
        char *larger = realloc(parameter->text, capacity);
        if (!larger) {
            statement->out_of_memory = true;
            return;
        }
        parameter->text = larger;
        parameter->capacity = capacity;
    }
    memcpy(parameter->text + parameter->length, text, length + 1);
    parameter->length += length;
}

// A spoiled row can have a negative number, and has to be deleted by it.
static const char *format_number(int64_t number, char buffer[static SIGNED_DECIMAL_SIZE]) {
    if (number >= 0)
        return text_from_number((uint64_t)number, buffer);
    snprintf(buffer, SIGNED_DECIMAL_SIZE, "%lld", (long long)number);
    return buffer;
}

void statement_bind_text(Statement *statement, int index, const char *text) {
    add_text(statement, index, text);
}

void statement_bind_number(Statement *statement, int index, int64_t number) {
    char digits[SIGNED_DECIMAL_SIZE];
    add_text(statement, index, format_number(number, digits));
}

// An array is written as {"a","b"}. A new element takes the place of its closing brace.
void statement_append_text(Statement *statement, int index, const char *text) {
    Parameter *array = &statement->parameters[index];
    if (array->length == 0) {
        add_text(statement, index, "{\"");
    } else {
        array->length--;
        add_text(statement, index, ",\"");
    }
    add_text(statement, index, text);
    add_text(statement, index, "\"}");
}

void statement_append_number(Statement *statement, int index, int64_t number) {
    char digits[SIGNED_DECIMAL_SIZE];
    statement_append_text(statement, index, format_number(number, digits));
}

int64_t statement_number(const Statement *statement, int row, int column) {
    return strtoll(PQgetvalue(statement->result, row, column), NULL, 10);
}

void statement_release(Statement *statement) {
    for (int i = 0; i < PARAMETER_LIMIT; i++)
        free(statement->parameters[i].text);
    PQclear(statement->result);
}
