// A batch is one SELECT, which new games do without, and then one transaction, whose parameters are
// an array for each column. No game is cached. A row is written only if it is still at the version
// that was loaded, and only if nobody has it locked. So one locked row holds up no other, and
// servers cannot deadlock.
//
// A change whose result is unknown is never sent again. The client's resend settles that. New games
// may be tried once more, but under new ids, and so as other games.
#include "rows.h"
#include "../falls.h"
#include "../format.h"

#include "common/text.h"

#include <assert.h>
#include <sodium.h>
#include <string.h>

// A game's columns are in the order of the Column enum, in a SELECT and in an INSERT. An UPDATE has
// these parameters, since play changes nothing else.
enum {
    UPDATE_ID,
    UPDATE_FOUND_VERSION,
    UPDATE_STATUS,
    UPDATE_STEPPED,
    UPDATE_ATTEMPTS,
    UPDATE_VERSION,
    UPDATE_EXPIRES_AT,
    UPDATE_FALLS,
};

static const char load_sql[] =
    "SELECT id, status, stepped, attempts, version, expires_at, salt, bridge, preset, seeded, falls"
    "  FROM bridge_games"
    " WHERE id = ANY ($1)";

static const char *const declare_cursor_sql[] = {
    [1] = "DECLARE games NO SCROLL CURSOR FOR"
          " SELECT id, status, stepped, attempts, version, expires_at, salt, bridge, preset, "
          "false, ''"
          "   FROM bridge_games",
    [2] =
        "DECLARE games NO SCROLL CURSOR FOR"
        " SELECT id, status, stepped, attempts, version, expires_at, salt, bridge, preset, seeded,"
        "        falls"
        "   FROM bridge_games",
};
static_assert(COUNT_OF(declare_cursor_sql) == FORMAT_VERSION + 1, "each format has its SELECT");

static const char insert_sql[] =
    "INSERT INTO bridge_games"
    "       (id, status, stepped, attempts, version, expires_at, salt, bridge, preset, seeded, "
    "falls)"
    " SELECT *"
    "   FROM unnest($1::uuid[], $2::text[], $3::integer[], $4::integer[], $5::integer[],"
    "               $6::bigint[], $7::text[], $8::text[], $9::boolean[], $10::boolean[], "
    "$11::text[])"
    " RETURNING id";

static const char update_sql[] =
    "WITH locked AS ("
    "  SELECT draft.*"
    "    FROM unnest($1::uuid[], $2::integer[], $3::text[], $4::integer[], $5::integer[],"
    "                $6::integer[], $7::bigint[], $8::text[])"
    "         AS draft (id, found_version, status, stepped, attempts, version, expires_at, falls)"
    "    JOIN bridge_games game ON game.id = draft.id AND game.version = draft.found_version"
    "     FOR UPDATE OF game SKIP LOCKED"
    ")"
    " UPDATE bridge_games game"
    "    SET status = locked.status, stepped = locked.stepped, attempts = locked.attempts,"
    "        version = locked.version, expires_at = locked.expires_at, falls = locked.falls"
    "   FROM locked"
    "  WHERE game.id = locked.id"
    " RETURNING game.id";

// This does the same for one game, and is much quicker for PostgreSQL to plan. A player who has the
// server alone waits for that planning in every move.
static const char update_one_sql[] =
    "UPDATE bridge_games"
    "   SET status = $3, stepped = $4, attempts = $5, version = $6, expires_at = $7, falls = $8"
    " WHERE id = (SELECT id"
    "               FROM bridge_games"
    "              WHERE id = $1 AND version = $2"
    "                FOR UPDATE SKIP LOCKED)"
    " RETURNING id";

static const char delete_sql[] =
    "WITH locked AS ("
    "  SELECT game.id"
    "    FROM unnest($1::uuid[], $2::integer[]) AS draft (id, found_version)"
    "    JOIN bridge_games game ON game.id = draft.id AND game.version = draft.found_version"
    "     FOR UPDATE OF game SKIP LOCKED"
    ")"
    " DELETE FROM bridge_games game"
    "  USING locked"
    "  WHERE game.id = locked.id"
    " RETURNING game.id";

// FOR UPDATE leaves out what another server is sweeping, and fails if the database is read-only.
// ORDER BY keeps the query on the index. Without it, stale statistics make it read the whole table.
static const char find_expired_sql[] = "SELECT id"
                                       "  FROM bridge_games"
                                       " WHERE expires_at <= $1"
                                       " ORDER BY expires_at"
                                       " LIMIT $2"
                                       "   FOR UPDATE SKIP LOCKED";

static const char find_changed_sql[] =
    "SELECT place"
    "  FROM unnest($1::uuid[], $2::integer[]) WITH ORDINALITY AS seen(id, version, place)"
    "  LEFT JOIN bridge_games game USING (id)"
    " WHERE game.version IS DISTINCT FROM seen.version"
    " ORDER BY place";

static const char count_sql[] =
    "SELECT count(*), count(*) FILTER (WHERE expires_at <= $1) FROM bridge_games";

static void append_id(Statement *statement, const uint8_t *id) {
    char hex[2 * ID_SIZE + 1];
    statement_append_text(statement, COLUMN_ID, text_from_bytes(hex, id, ID_SIZE));
}

void pg_rows_bind_insert(Statement *statement, const Record *record) {
    char salt[2 * SALT_SIZE + 1];
    char bridge[BRIDGE_TEXT_SIZE];
    char falls[FALLS_TEXT_SIZE];
    text_from_bytes(salt, record->salt, SALT_SIZE);
    bridge_format(record->game.bridge, bridge);
    falls_format(record, falls);
    statement->sql = insert_sql;
    append_id(statement, record->id);
    statement_append_text(statement, COLUMN_STATUS, record_status(record));
    statement_append_number(statement, COLUMN_STEPPED, record->game.stepped);
    statement_append_number(statement, COLUMN_ATTEMPTS, record->game.attempts);
    statement_append_number(statement, COLUMN_VERSION, record->version);
    statement_append_number(statement, COLUMN_EXPIRES_AT, record->expires_at);
    statement_append_text(statement, COLUMN_SALT, salt);
    statement_append_text(statement, COLUMN_BRIDGE, bridge);
    statement_append_text(statement, COLUMN_PRESET, record->preset ? "t" : "f");
    statement_append_text(statement, COLUMN_SEEDED, record->seeded ? "t" : "f");
    statement_append_text(statement, COLUMN_FALLS, falls);
}

// PostgreSQL writes a uuid as hex, with dashes.
static void read_id(const Statement *select, int row, uint8_t id[static ID_SIZE]) {
    const char *uuid = PQgetvalue(select->result, row, COLUMN_ID);
    sodium_hex2bin(id, ID_SIZE, uuid, strlen(uuid), "-", NULL, NULL);
}

static bool read_flag(const Statement *select, int row, Column column) {
    return strcmp(PQgetvalue(select->result, row, (int)column), "t") == 0;
}

const char *pg_rows_declare_cursor_sql(int version) {
    return declare_cursor_sql[version];
}

bool pg_rows_read_game(const Statement *select, int row, Record *record) {
    RecordColumns columns = {
        .status = PQgetvalue(select->result, row, COLUMN_STATUS),
        .stepped = statement_number(select, row, COLUMN_STEPPED),
        .attempts = statement_number(select, row, COLUMN_ATTEMPTS),
        .version = statement_number(select, row, COLUMN_VERSION),
        .expires_at = statement_number(select, row, COLUMN_EXPIRES_AT),
        .bridge = PQgetvalue(select->result, row, COLUMN_BRIDGE),
        .preset = read_flag(select, row, COLUMN_PRESET) ? 1 : 0,
        .seeded = read_flag(select, row, COLUMN_SEEDED) ? 1 : 0,
        .falls = PQgetvalue(select->result, row, COLUMN_FALLS),
    };
    *record = (Record){.version = (int32_t)columns.version, .expires_at = columns.expires_at};
    read_id(select, row, record->id);
    const char *salt = PQgetvalue(select->result, row, COLUMN_SALT);
    if (!text_to_bytes(record->salt, SALT_SIZE, salt, strlen(salt)))
        return false;
    return record_restore(record, &columns);
}

// Returns the draft's row for a row of the result, and adds it if it is new.
static Row *draft_row_for(Draft *draft, const Statement *statement, int result_row) {
    uint8_t id[ID_SIZE];
    read_id(statement, result_row, id);
    return draft_row(draft, id);
}

bool pg_rows_add_expired(Link *link, Draft *draft, int64_t now) {
    Statement select = {.sql = find_expired_sql};
    statement_bind_number(&select, 0, now);
    statement_bind_number(&select, 1, SWEEP_LIMIT);
    bool succeeded = link_read_locking(link, &select);
    int expired = succeeded ? PQntuples(select.result) : 0;
    for (int i = 0; i < expired; i++)
        draft_row_for(draft, &select, i);
    statement_release(&select);
    return succeeded;
}

bool pg_rows_load(Link *link, Draft *draft) {
    if (draft_is_all_new(draft))
        return true;
    Statement select = {.sql = load_sql};
    for (size_t i = 0; i < draft->count; i++) {
        if (!draft->rows[i].is_new)
            append_id(&select, draft->rows[i].record.id);
    }
    bool succeeded = link_read(link, &select);
    int found = succeeded ? PQntuples(select.result) : 0;
    for (int i = 0; i < found; i++) {
        Record record;
        bool is_possible = pg_rows_read_game(&select, i, &record);
        Row *row = draft_row(draft, record.id);
        row->record = record;
        row->found = true;
        row->found_version = record.version;
        row->impossible = !is_possible;
    }
    statement_release(&select);
    return succeeded;
}

static void bind_only_update(Statement *statement, const Row *row) {
    const Record *record = &row->record;
    char id[2 * ID_SIZE + 1];
    char falls[FALLS_TEXT_SIZE];
    text_from_bytes(id, record->id, ID_SIZE);
    falls_format(record, falls);
    statement->sql = update_one_sql;
    statement_bind_text(statement, UPDATE_ID, id);
    statement_bind_number(statement, UPDATE_FOUND_VERSION, row->found_version);
    statement_bind_text(statement, UPDATE_STATUS, record_status(record));
    statement_bind_number(statement, UPDATE_STEPPED, record->game.stepped);
    statement_bind_number(statement, UPDATE_ATTEMPTS, record->game.attempts);
    statement_bind_number(statement, UPDATE_VERSION, record->version);
    statement_bind_number(statement, UPDATE_EXPIRES_AT, record->expires_at);
    statement_bind_text(statement, UPDATE_FALLS, falls);
}

static void bind_update(Statement *statement, const Row *row) {
    const Record *record = &row->record;
    char falls[FALLS_TEXT_SIZE];
    falls_format(record, falls);
    statement->sql = update_sql;
    append_id(statement, record->id);
    statement_append_number(statement, UPDATE_FOUND_VERSION, row->found_version);
    statement_append_text(statement, UPDATE_STATUS, record_status(record));
    statement_append_number(statement, UPDATE_STEPPED, record->game.stepped);
    statement_append_number(statement, UPDATE_ATTEMPTS, record->game.attempts);
    statement_append_number(statement, UPDATE_VERSION, record->version);
    statement_append_number(statement, UPDATE_EXPIRES_AT, record->expires_at);
    statement_append_text(statement, UPDATE_FALLS, falls);
}

static void bind_delete(Statement *statement, const Row *row) {
    statement->sql = delete_sql;
    append_id(statement, row->record.id);
    statement_append_number(statement, 1, row->found_version);
}

// A transaction has a statement for each kind of write that is among its rows.
typedef struct {
    Statement statements[3];
    int count;
} Writes;

static void add_if_bound(Writes *writes, const Statement *statement) {
    if (!statement->sql)
        return;
    writes->statements[writes->count] = *statement;
    writes->count++;
}

static void bind_writes(Writes *writes, const Row *rows, size_t row_count) {
    Statement inserts = {0};
    Statement updates = {0};
    Statement deletes = {0};
    size_t update_count = 0;
    for (size_t i = 0; i < row_count; i++) {
        if (rows[i].write == WRITE_UPDATE)
            update_count++;
    }
    for (size_t i = 0; i < row_count; i++) {
        const Row *row = &rows[i];
        if (row->write == WRITE_INSERT)
            pg_rows_bind_insert(&inserts, &row->record);
        else if (row->write == WRITE_UPDATE && update_count == 1)
            bind_only_update(&updates, row);
        else if (row->write == WRITE_UPDATE)
            bind_update(&updates, row);
        else if (row->write == WRITE_DELETE)
            bind_delete(&deletes, row);
    }
    add_if_bound(writes, &inserts);
    add_if_bound(writes, &updates);
    add_if_bound(writes, &deletes);
}

static void release_writes(Writes *writes) {
    for (int i = 0; i < writes->count; i++)
        statement_release(&writes->statements[i]);
}

// Each statement returns the ids of the rows that it has written. The others were contended.
static void note_results(Draft *draft, const Writes *writes) {
    for (size_t i = 0; i < draft->count; i++) {
        if (draft->rows[i].write != WRITE_NONE)
            draft->rows[i].result = ROW_CONTENDED;
    }
    for (int i = 0; i < writes->count; i++) {
        const Statement *statement = &writes->statements[i];
        for (int written = 0; written < PQntuples(statement->result); written++) {
            Row *row = draft_row_for(draft, statement, written);
            row->result = ROW_WRITTEN;
        }
    }
}

static bool write_rows(Link *link, Draft *draft) {
    Writes writes = {0};
    bind_writes(&writes, draft->rows, draft->count);
    bool committed = link_write(link, writes.statements, writes.count);
    if (committed)
        note_results(draft, &writes);
    release_writes(&writes);
    return committed;
}

// Any other batch has just been loaded, which has replaced a connection that died while it was
// idle. New games find that out here. If their first try has landed, or lands later, nobody has its
// ids, and its rows expire unseen.
bool pg_rows_commit(Link *link, Draft *draft) {
    bool may_have_died_idle = draft_is_all_new(draft) && link->connection.handle != NULL;
    if (write_rows(link, draft))
        return true;
    if (!may_have_died_idle)
        return false;
    draft_draw_new_ids(draft);
    return write_rows(link, draft);
}

// A game is created, played and deleted, by the statements that real games use.
bool pg_rows_probe(Link *link) {
    Record created = record_random(BRIDGE_MIN_SIZE);
    Record played = created;
    record_play(&played, (Turn){.action = 'U', .version = ANY_VERSION});
    const Row rows[] = {
        {.record = created, .write = WRITE_INSERT},
        {.record = played, .write = WRITE_UPDATE, .found_version = created.version},
        {.record = played, .write = WRITE_DELETE, .found_version = played.version},
    };
    Writes writes = {0};
    bind_writes(&writes, rows, COUNT_OF(rows));
    bool committed = link_write(link, writes.statements, writes.count);
    release_writes(&writes);
    return committed;
}

size_t pg_rows_find_changed(Link *link, GameVersion *games, size_t count) {
    Statement select = {.sql = find_changed_sql};
    for (size_t i = 0; i < count; i++) {
        append_id(&select, games[i].id);
        statement_append_number(&select, 1, games[i].version);
    }
    bool succeeded = link_read(link, &select);
    int changed = succeeded ? PQntuples(select.result) : 0;
    // The places count from 1 and rise, so no game is overwritten before it has moved.
    for (int i = 0; i < changed; i++) {
        int64_t place = statement_number(&select, i, 0);
        games[i] = games[place - 1];
    }
    statement_release(&select);
    return (size_t)changed;
}

bool pg_rows_count(Link *link, int64_t now, int64_t *held, int64_t *expired) {
    Statement select = {.sql = count_sql};
    statement_bind_number(&select, 0, now);
    bool succeeded = link_read_slowly(link, &select);
    if (succeeded) {
        *held = statement_number(&select, 0, 0);
        *expired = statement_number(&select, 0, 1);
    }
    statement_release(&select);
    return succeeded;
}
