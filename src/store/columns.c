#include "columns.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#define AT(member) offsetof(Values, member), sizeof(((Values *)0)->member)

// A new column goes last, with a new FORMAT_VERSION. In older rows it is 0 or empty.
const Column columns[] = {
    {"id", TYPE_ID, AT(record.id), .format = 1},
    {"status", TYPE_TEXT, AT(status), .format = 1, .changes = true},
    {"stepped", TYPE_NUMBER, AT(record.game.stepped), .format = 1, .changes = true},
    {"attempts", TYPE_NUMBER, AT(record.game.attempts), .format = 1, .changes = true},
    {"version", TYPE_NUMBER, AT(record.version), .format = 1, .changes = true},
    {"expires_at", TYPE_NUMBER, AT(record.expires_at), .format = 1, .changes = true},
    {"salt", TYPE_BYTES, AT(record.salt), .format = 1},
    {"bridge", TYPE_TEXT, AT(bridge), .format = 1},
    {"preset", TYPE_FLAG, AT(record.preset), .format = 1},
    {"seeded", TYPE_FLAG, AT(record.seeded), .format = 2},
    {"falls", TYPE_TEXT, AT(falls), .format = 2, .changes = true},
    {0},
};

void values_from_record(Values *values, const Record *record) {
    values->record = *record;
    stpcpy(values->status, record_status(record));
    bridge_format(record->game.bridge, values->bridge);
    falls_format(record, values->falls);
}

bool values_to_record(Values *values) {
    Record *record = &values->record;
    return record_restore(record, &(RecordColumns){values->bridge, values->status, record->preset,
                                                   record->game.stepped, record->game.attempts,
                                                   record->version, record->expires_at}) &&
           falls_parse(record, values->falls);
}

const void *column_data(const Column *column, const Values *values) {
    return (const char *)values + column->offset;
}

int64_t column_number(const Column *column, const Values *values) {
    const void *member = column_data(column, values);
    if (column->size == sizeof(uint8_t))
        return *(const uint8_t *)member;
    return column->size == sizeof(int32_t) ? *(const int32_t *)member : *(const int64_t *)member;
}

bool column_set_data(const Column *column, Values *values, const void *data, size_t size) {
    char *member = (char *)values + column->offset;
    if (!data || (column->type == TYPE_TEXT ? size >= column->size : size != column->size))
        return false;
    memset(mempcpy(member, data, size), '\0', column->size - size);
    return true;
}

bool column_set_number(const Column *column, Values *values, int64_t number) {
    void *member = (char *)values + column->offset;
    if (column->size == sizeof(uint8_t))
        *(uint8_t *)member = column->type == TYPE_FLAG ? number != 0 : (uint8_t)number;
    else if (column->size == sizeof(int32_t))
        *(int32_t *)member = (int32_t)number;
    else
        *(int64_t *)member = number;
    return column_number(column, values) == number;
}

static bool take_word(const char **at, const char *word) {
    bool found = strncmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

static char *expand_item(char *end, const char *item, const Column *column,
                         const char *(*type_of)(const Column *)) {
    while (*item != '}')
        if (take_word(&item, "@name"))
            end = stpcpy(end, column->name);
        else if (take_word(&item, "@type"))
            end = stpcpy(end, type_of(column));
        else if (take_word(&item, "@zero"))
            end = stpcpy(end, column->type == TYPE_TEXT ? "''" : "'0'");
        else if (take_word(&item, "@place"))
            end += sprintf(end, "%td", column - columns + 1);
        else
            *end++ = *item++;
    return end;
}

static bool is_of_kind(const Column *column, const char *kind) {
    if (take_word(&kind, "{changing "))
        return column->changes;
    return take_word(&kind, "{all ") || (column->format == 1) == take_word(&kind, "{first ");
}

char *columns_expand(char sql[static SQL_SIZE], const char *pattern,
                     const char *(*type_of)(const Column *)) {
    char *end = sql;
    while (*pattern) {
        assert(end < sql + SQL_SIZE / 2); // so any one list has room
        if (take_word(&pattern, "@next")) {
            end += sprintf(end, "%zu", sizeof columns / sizeof *columns);
        } else if (*pattern != '{') {
            *end++ = *pattern++;
        } else {
            const char *start = end;
            EACH_COLUMN(column)
                if (is_of_kind(column, pattern))
                    end = expand_item(stpcpy(end, end > start ? ", " : ""),
                                      strchr(pattern, ' ') + 1, column, type_of);
            pattern = strchr(pattern, '}') + 1;
        }
    }
    *end = '\0';
    return sql;
}
