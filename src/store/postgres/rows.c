// A batch is one SELECT and then one transaction, whose parameters are an array for each column. No
// game is cached. A row is written only if it is still at the version that was loaded, and only if
// nobody has it locked. So one locked row holds up no other, and servers cannot deadlock.
//
// A write whose result is unknown is never sent again. The client's resend settles that.
#include "rows.h"
#include "../falls.h"
#include "../format.h"

#include "bridge/text.h"

#include <sodium.h>
#include <string.h>

// A game's columns are in the order of the Column enum, as results and as parameters. In an update,
// the versions that were loaded come after them.
enum { PARAMETER_FOUND_VERSION = COLUMN_COUNT };

static const char load_sql[] =
    "SELECT id, status, stepped, attempts, version, expires_at, salt, bridge, preset, seeded, falls"
    "  FROM bridge_games"
    " WHERE id = ANY ($1)";

static const char *const declare_cursor_sql[FORMAT_VERSION + 1] = {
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
    "    FROM unnest($1::uuid[], $2::text[], $3::integer[], $4::integer[], $5::integer[],"
    "                $6::bigint[], $7::text[], $8::text[], $9::boolean[], $10::boolean[],"
    "                $11::text[], $12::integer[])"
    "         AS draft (id, status, stepped, attempts, version, expires_at, salt, bridge, preset,"
    "                   seeded, falls, found_version)"
    "    JOIN bridge_games game ON game.id = draft.id AND game.version = draft.found_version"
    "     FOR UPDATE OF game SKIP LOCKED"
    ")"
    " UPDATE bridge_games game"
    "    SET status = locked.status, stepped = locked.stepped, attempts = locked.attempts,"
    "        version = locked.version, expires_at = locked.expires_at, falls = locked.falls"
    "   FROM locked"
    "  WHERE game.id = locked.id"
    " RETURNING game.id";

// This does the same for arrays of one game, and is much quicker for PostgreSQL to plan. A player
// who has the server alone waits for that planning in every move.
static const char update_one_sql[] =
    "UPDATE bridge_games"
    "   SET status = ($2::text[])[1], stepped = ($3::integer[])[1], attempts = ($4::integer[])[1],"
    "       version = ($5::integer[])[1], expires_at = ($6::bigint[])[1], salt = ($7::text[])[1],"
    "       bridge = ($8::text[])[1], preset = ($9::boolean[])[1], seeded = ($10::boolean[])[1],"
    "       falls = ($11::text[])[1]"
    " WHERE id = (SELECT id"
    "               FROM bridge_games"
    "              WHERE id = ($1::uuid[])[1] AND version = ($12::integer[])[1]"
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

static void bind_game(Statement *statement, const Record *record) {
    char salt[2 * SALT_SIZE + 1];
    char bridge[BRIDGE_TEXT_SIZE];
    char falls[FALLS_TEXT_SIZE];
    text_from_bytes(salt, record->salt, SALT_SIZE);
    bridge_format(record->game.bridge, bridge);
    falls_format(record, falls);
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
    };
    *record = (Record){
        .version = (int32_t)columns.version,
        .expires_at = columns.expires_at,
        .seeded = read_flag(select, row, COLUMN_SEEDED),
    };
    read_id(select, row, record->id);
    const char *salt = PQgetvalue(select->result, row, COLUMN_SALT);
    if (!text_to_bytes(record->salt, SALT_SIZE, salt, strlen(salt)))
        return false;
    if (!record_restore(record, &columns))
        return false;
    return falls_parse(record, PQgetvalue(select->result, row, COLUMN_FALLS));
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
    bool succeeded = link_read(link, &select);
    int expired = succeeded ? PQntuples(select.result) : 0;
    for (int i = 0; i < expired; i++)
        draft_row_for(draft, &select, i);
    statement_release(&select);
    return succeeded;
}

bool pg_rows_load(Link *link, Draft *draft) {
    Statement select = {.sql = load_sql};
    for (size_t i = 0; i < draft->count; i++)
        append_id(&select, draft->rows[i].record.id);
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

void pg_rows_bind_insert(Statement *statement, const Record *record) {
    statement->sql = insert_sql;
    bind_game(statement, record);
}

// Adds the row to the statement for its kind of write.
static void bind_write(Statement *statement, const Row *row) {
    if (row->write == WRITE_INSERT) {
        pg_rows_bind_insert(statement, &row->record);
    } else if (row->write == WRITE_UPDATE) {
        // A second game turns the statement for one game into the statement for many.
        bool is_first = statement->sql == NULL;
        statement->sql = is_first ? update_one_sql : update_sql;
        bind_game(statement, &row->record);
        statement_append_number(statement, PARAMETER_FOUND_VERSION, row->found_version);
    } else {
        statement->sql = delete_sql;
        append_id(statement, row->record.id);
        statement_append_number(statement, 1, row->found_version);
    }
}

// A transaction has a statement for each kind of write that is among its rows.
typedef struct {
    Statement statements[3];
    int count;
} Writes;

static void bind_writes(Writes *writes, const Row *rows, size_t row_count) {
    for (Write write = WRITE_INSERT; write <= WRITE_DELETE; write++) {
        Statement *statement = &writes->statements[writes->count];
        for (size_t i = 0; i < row_count; i++) {
            if (rows[i].write == write)
                bind_write(statement, &rows[i]);
        }
        if (statement->sql)
            writes->count++;
    }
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

bool pg_rows_commit(Link *link, Draft *draft) {
    Writes writes = {0};
    bind_writes(&writes, draft->rows, draft->count);
    bool committed = link_write(link, writes.statements, writes.count);
    if (committed)
        note_results(draft, &writes);
    release_writes(&writes);
    return committed;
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
