// A batch is one SELECT and one transaction, with an array for each column as its parameters. No
// game is cached. A row is written only if it is still at the version that was loaded, and only if
// nobody has it locked: so one locked row holds up no other, and servers cannot deadlock.
//
// A write whose result is unknown is never sent again. The client's resend settles that.
#include "rows.h"

#include "bridge/text.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DRAFT "unnest({all $@place::@type[]}, $@next::integer[]) AS d({all @name}, found_version)"
#define WITH_LOCKED                                                                                \
    "WITH locked AS (SELECT d.* FROM " DRAFT " JOIN bridge_games g ON g.id = d.id"                 \
    " AND g.version = d.found_version FOR UPDATE OF g SKIP LOCKED) "

static const char *const write_sql[] = {
    [WRITE_INSERT] =
        "INSERT INTO bridge_games ({all @name}) SELECT {all @name} FROM " DRAFT " RETURNING id",
    [WRITE_UPDATE] = WITH_LOCKED "UPDATE bridge_games g SET {changing @name = locked.@name}"
                                 " FROM locked WHERE g.id = locked.id RETURNING g.id",
    [WRITE_DELETE] = WITH_LOCKED "DELETE FROM bridge_games g USING locked WHERE g.id = locked.id"
                                 " RETURNING g.id",
};

const char *pg_type_of(const Column *column) {
    static const char *const names[] = {[TYPE_ID] = "uuid",
                                        [TYPE_BYTES] = "text",
                                        [TYPE_TEXT] = "text",
                                        [TYPE_FLAG] = "boolean",
                                        [TYPE_NUMBER] = "integer"};
    return column->type == TYPE_NUMBER && column->size > 4 ? "bigint" : names[column->type];
}

// No text of ours needs an escape.
static void write_item(FILE *out, const Column *column, const Values *values) {
    char text[sizeof *values];
    const char *item = text;
    if (column->type == TYPE_TEXT)
        stpcpy(stpcpy(stpcpy(text, "\""), column_data(column, values)), "\"");
    else if (column->type == TYPE_ID || column->type == TYPE_BYTES)
        text_from_bytes(text, column_data(column, values), column->size);
    else
        item = text_from_number((uint64_t)column_number(column, values), text);
    fputs_unlocked(item, out);
}

// Writes one column of the rows that have that kind of write, as an array and a NUL. The column
// that ends the table stands for the versions that were loaded.
static void write_array(FILE *out, const Column *column, const Row *rows, size_t count,
                        Write write) {
    char separator = '{';
    for (const Row *row = rows; row < rows + count; row++) {
        if (row->write != write)
            continue;
        Values values = {.record = row->record};
        if (column->type == TYPE_TEXT)
            values_from_record(&values, &row->record);
        fputc_unlocked(separator, out);
        separator = ',';
        if (column->name)
            write_item(out, column, &values);
        else
            fprintf(out, "%d", row->found_version);
    }
    fwrite_unlocked("}", 1, 2, out);
}

// Makes the statement for those rows. A load takes only the first array, of ids. Returns the memory
// that holds its text, or NULL.
static char *make_statement(Statement *statement, const char *pattern, const Row *rows,
                            size_t count, Write write) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    fprintf(out, "%s%c", columns_expand((char[SQL_SIZE]){0}, pattern, pg_type_of), '\0');
    const Column *column = columns;
    do
        write_array(out, column, rows, count, write);
    while (write != WRITE_NONE && column++->name);
    bool failed = ferror(out);
    if (fclose(out) != 0 || failed) {
        free(text);
        return NULL;
    }
    const char *at = statement->sql = text;
    for (int i = 0; (at += strlen(at) + 1) < text + size; i++)
        statement->parameters[i] = at;
    return text;
}

static bool out_of_memory(Link *link) {
    stpcpy(link->error, "out of memory");
    return false;
}

static bool read_value(const Column *column, Values *values, const char *text) {
    uint8_t bytes[sizeof *values];
    size_t size = 0;
    if (column->type == TYPE_TEXT)
        return column_set_data(column, values, text, strlen(text));
    if (column->type == TYPE_FLAG || column->type == TYPE_NUMBER)
        return column_set_number(column, values, *text == 't' ? 1 : strtoll(text, NULL, 10));
    return sodium_hex2bin(bytes, sizeof bytes, text, strlen(text), "-", &size, NULL) == 0 &&
           column_set_data(column, values, bytes, size);
}

// The draft's row for a row of a result, whose first column is the id.
static Row *row_of(Draft *draft, const PGresult *result, int number) {
    Values values = {0};
    read_value(&columns[0], &values, PQgetvalue(result, number, 0));
    return draft_row(draft, values.record.id);
}

// FOR UPDATE leaves out what another server is sweeping, and fails if the database is read-only.
bool rows_add_expired(Link *link, Draft *draft, int64_t now) {
    char digits[2][TEXT_DECIMAL_SIZE];
    Statement select = {
        "SELECT id FROM bridge_games WHERE expires_at <= $1 LIMIT $2 FOR UPDATE SKIP LOCKED",
        .parameters = {text_from_number((uint64_t)now, digits[0]),
                       text_from_number(SWEEP_LIMIT, digits[1])}};
    bool selected = link_run(link, &select, 1, false);
    for (int i = 0; selected && i < PQntuples(select.result); i++)
        row_of(draft, select.result, i);
    PQclear(select.result);
    return selected;
}

bool rows_load(Link *link, Draft *draft) {
    Statement select = {0};
    char *text = make_statement(&select, "SELECT {all @name} FROM bridge_games WHERE id = ANY ($1)",
                                draft->rows, draft->count, WRITE_NONE);
    bool loaded = text ? link_run(link, &select, 1, false) : out_of_memory(link);
    for (int i = 0; loaded && i < PQntuples(select.result); i++) {
        Values values = {0};
        bool fits = true;
        EACH_COLUMN(column)
            fits &=
                read_value(column, &values, PQgetvalue(select.result, i, (int)(column - columns)));
        Row *row = draft_row(draft, values.record.id);
        row->found = true;
        row->found_version = values.record.version;
        row->impossible = !fits || !values_to_record(&values);
        row->record = values.record;
    }
    PQclear(select.result);
    free(text);
    return loaded;
}

// Writes the rows in one transaction, with a statement for each kind of write that is among them.
// The rows that were stored are noted in `draft`, unless that is NULL.
static bool write_rows(Link *link, const Row *rows, size_t row_count, Draft *draft) {
    Statement statements[3] = {0};
    char *texts[3] = {0};
    int count = 0;
    bool made = true;
    for (Write write = WRITE_INSERT; write <= WRITE_DELETE; write++) {
        if (draft && draft_count(draft, write) == 0)
            continue;
        texts[count] = make_statement(&statements[count], write_sql[write], rows, row_count, write);
        made &= texts[count++] != NULL;
    }
    bool committed = made ? link_run(link, statements, count, true) : out_of_memory(link);
    if (committed && draft)
        EACH_ROW(row, draft)
            row->in_conflict = row->write != WRITE_NONE;
    while (count-- > 0) {
        for (int i = 0; committed && draft && i < PQntuples(statements[count].result); i++)
            row_of(draft, statements[count].result, i)->in_conflict = false;
        PQclear(statements[count].result);
        free(texts[count]);
    }
    return committed;
}

bool rows_commit(Link *link, Draft *draft) {
    return write_rows(link, draft->rows, draft->count, draft);
}

// A game is created, played and deleted, by the statements that real games use.
bool rows_probe(Link *link) {
    Record game = record_random(BRIDGE_MIN_SIZE);
    Record played = game;
    record_play(&played, (Turn){'U', ANY_VERSION});
    Row rows[] = {{game, .write = WRITE_INSERT},
                  {played, .write = WRITE_UPDATE},
                  {played, .write = WRITE_DELETE, .found_version = played.version}};
    return write_rows(link, rows, COUNT_OF(rows), NULL);
}

size_t rows_keep_changed(Link *link, Sighting *games, size_t count) {
    char *ids = malloc(count * (2 * ID_SIZE + 1 + sizeof "2147483647") + 2 * sizeof "}");
    if (!ids)
        return 0;
    char *end = ids;
    for (size_t i = 0; i < count; i++)
        end = strchr(text_from_bytes(stpcpy(end, i ? "," : "{"), games[i].id, ID_SIZE), '\0');
    char *versions = end = stpcpy(end, "}") + 1;
    for (size_t i = 0; i < count; i++)
        end += sprintf(end, "%c%d", i ? ',' : '{', games[i].version);
    stpcpy(end, "}");
    Statement select = {"SELECT place FROM unnest($1::uuid[], $2::integer[]) WITH ORDINALITY"
                        " AS seen(id, version, place) LEFT JOIN bridge_games g USING (id)"
                        " WHERE g.version IS DISTINCT FROM seen.version ORDER BY place",
                        .parameters = {ids, versions}};
    int changed = link_run(link, &select, 1, false) ? PQntuples(select.result) : 0;
    for (int i = 0; i < changed; i++)
        games[i] = games[strtol(PQgetvalue(select.result, i, 0), NULL, 10) - 1];
    PQclear(select.result);
    free(ids);
    return (size_t)changed;
}
