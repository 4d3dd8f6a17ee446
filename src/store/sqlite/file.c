// The file store: the hash table, written through to SQLite. Its games are read only at the start.
#include "../memory.h"
#include "../secret.h"
#include "claim.h"
#include "header.h"
#include "rows.h"
#include "schema.h"

#include "common/clock.h"
#include "common/log.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// With the wait for a sweep, this keeps the file within 5 seconds of its WAL.
#define CHECKPOINT_INTERVAL (4 * SECOND)

enum { BUSY_TIMEOUT_MS = 1000 };

typedef struct {
    Memory memory;
    Claim claim;
    Sqlite db;
    sqlite3_stmt *begin;
    sqlite3_stmt *commit;
    WriteStatements writes;
    char error[256];
    Store *store;
    int64_t followed_secret_at; // in seconds
    int64_t next_checkpoint_at; // in clock_ticks
} File;

static bool run(sqlite3_stmt *statement) {
    sqlite3_step(statement);
    return sqlite3_reset(statement) == SQLITE_OK;
}

static bool roll_back(File *file, Draft *draft) {
    snprintf(file->error, sizeof file->error, "%s", sqlite3_errmsg(file->db.handle));
    draft->error = file->error;
    // Many errors have rolled back already, and then this fails harmlessly.
    sqlite3_exec(file->db.handle, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

// Checking the files first keeps our pages out of someone else's file.
static bool begin_transaction(File *file, Draft *draft) {
    draft->error = claim_fault(&file->claim);
    if (draft->error)
        return false;
    if (!run(file->begin))
        return roll_back(file, draft);
    return true;
}

// Checking the files afterwards proves that the commit is where a restart will look for it.
static bool commit_transaction(File *file, Draft *draft) {
    if (!run(file->commit))
        return roll_back(file, draft);
    draft->error = claim_fault(&file->claim);
    return draft->error == NULL;
}

static bool commit(Database *database, Draft *draft) {
    File *file = (File *)database;
    if (!begin_transaction(file, draft))
        return false;
    for (size_t i = 0; i < draft->count; i++) {
        Row *row = &draft->rows[i];
        if (row->write == WRITE_NONE)
            continue;
        if (!sqlite_rows_write(&file->writes, row))
            return roll_back(file, draft);
    }
    if (!commit_transaction(file, draft))
        return false;
    memory_apply(&file->memory, draft);
    return true;
}

static bool probe(Database *database, Draft *draft) {
    File *file = (File *)database;
    if (!begin_transaction(file, draft))
        return false;
    if (!sqlite_rows_probe(&file->db))
        return roll_back(file, draft);
    return commit_transaction(file, draft);
}

// Someone may have drawn a new secret with the sqlite3 command.
static void follow_secret(const File *file) {
    uint8_t secret[SECRET_SIZE];
    if (sqlite_schema_read_secret(&file->db, secret))
        secret_follow(file->store, secret);
}

// By itself, SQLite copies the WAL into the file only once it has 1,000 pages. A passive checkpoint
// waits for no reader, and writes nothing if the file is up to date. One that fails leaves the
// games in the WAL, where they are safe.
static void checkpoint_if_due(File *file) {
    int64_t now = clock_ticks();
    if (now < file->next_checkpoint_at)
        return;
    sqlite3_wal_checkpoint_v2(file->db.handle, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
    file->next_checkpoint_at = now + CHECKPOINT_INTERVAL;
}

// A sweep comes every second, even when nobody plays, and on the one thread that may use the
// handle.
static bool begin_sweep(Database *database, Draft *draft, int64_t now) {
    File *file = (File *)database;
    draft->error = claim_fault(&file->claim);
    if (draft->error)
        return false;
    if (now != file->followed_secret_at) {
        follow_secret(file);
        file->followed_secret_at = now;
    }
    checkpoint_if_due(file);
    return memory_add_expired(database, draft, now);
}

static void close_file(Database *database) {
    File *file = (File *)database;
    // Our WAL does not belong in a file that has taken the place of ours.
    if (file->db.handle && claim_is_replaced(&file->claim))
        query_set_checkpoint_on_close(&file->db, false);
    query_close(&file->db);
    claim_release(&file->claim);
    table_destroy(&file->memory.table);
    free(file);
}

static bool open_handle(File *file) {
    file->db = (Sqlite){.name = file->claim.name, .purpose = "load the store"};
    if (!query_open(&file->db, file->claim.path, SQLITE_OPEN_READWRITE))
        return false;
    // A WAL that a crash has left must not be folded into a file that we go on to refuse.
    bool has_wal = access(file->claim.wal_path, F_OK) == 0;
    query_set_checkpoint_on_close(&file->db, !has_wal);
    sqlite3_busy_timeout(file->db.handle, BUSY_TIMEOUT_MS);
    return query_execute(&file->db, "PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY");
}

static bool check_and_upgrade(const File *file, uint8_t *secret) {
    int version;
    if (!sqlite_schema_check(&file->db, &version))
        return false;
    uint8_t new_secret[SECRET_SIZE];
    randombytes_buf(new_secret, sizeof new_secret);
    if (!sqlite_schema_upgrade(&file->db, version, new_secret))
        return false;
    return sqlite_schema_require_secret(&file->db, secret);
}

static bool add_to_table(void *context, const Record *record, int64_t serial) {
    File *file = context;
    Table *table = &file->memory.table;
    if (table_find(table, record->id))
        return sqlite_rows_refuse(&file->db, serial);
    if (!table_put(table, record, serial))
        return sqlite_rows_refuse(&file->db, serial);
    return true;
}

// The table has room for every stored game, even if --max-games has been lowered.
static bool load_games(File *file, int64_t max_games) {
    int64_t stored;
    if (!query_number(&file->db, "SELECT count(*) FROM games", &stored))
        return false;
    int64_t capacity = stored > max_games ? stored : max_games;
    if (!memory_init(&file->memory, (uint32_t)capacity))
        return false;
    GameReader reader = {
        .take = add_to_table, .context = file, .on_impossible = sqlite_rows_refuse};
    return sqlite_rows_read_all(&file->db, FORMAT_VERSION, &reader);
}

static bool prepare_statements(File *file) {
    if (!query_prepare(&file->db, "BEGIN IMMEDIATE", &file->begin))
        return false;
    if (!query_prepare(&file->db, "COMMIT", &file->commit))
        return false;
    return sqlite_rows_prepare(&file->db, &file->writes);
}

// A new file's tables are committed before the switch to WAL, so that the application's id is in
// the file's own header from the start. The last statement is a read, which makes SQLite open its
// WAL.
static bool commit_and_start_wal(File *file) {
    const char *sql = "COMMIT;"
                      "PRAGMA journal_mode = WAL;"
                      "PRAGMA journal_size_limit = 16777216;"
                      "PRAGMA user_version;";
    query_set_checkpoint_on_close(&file->db, true);
    if (!query_execute(&file->db, sql))
        return false;
    return claim_wal(&file->claim);
}

// An upgrade is committed only once every game has loaded, so a file that is refused is untouched.
static bool open_and_load(File *file, Store *store) {
    bool has_existed = store_file_exists(store->config.location);
    if (!claim_file(&file->claim, store->config.location))
        return false;
    if (!claim_check_not_mounted_alone(&file->claim))
        return false;
    if (!claim_check_whole(&file->claim))
        return false;
    if (has_existed && header_is_empty(file->claim.descriptor))
        log_line("warning: the store %s is empty, so it starts with no games and a new secret; if "
                 "it had games, stop the server and restore a backup",
                 file->claim.name);
    if (!open_handle(file))
        return false;
    if (!query_execute(&file->db, "BEGIN"))
        return false;
    if (!check_and_upgrade(file, store->secret))
        return false;
    if (!load_games(file, store->config.max_games))
        return false;
    if (!prepare_statements(file))
        return false;
    return commit_and_start_wal(file);
}

Database *file_open(Store *store) {
    // This check comes before the claim, which would leave an empty file behind.
    const char *location = store->config.location;
    if (!claim_check_no_lone_wal(location, claim_name(location, location)))
        return NULL;
    File *file = calloc_or_log(1, sizeof *file);
    if (!file)
        return NULL;
    Database *database = &file->memory.base;
    if (!open_and_load(file, store)) {
        close_file(database);
        return NULL;
    }
    file->store = store;
    file->next_checkpoint_at = clock_ticks() + CHECKPOINT_INTERVAL;
    database->can_block = true;
    database->begin_sweep = begin_sweep;
    database->commit = commit;
    database->probe = probe;
    database->close = close_file;
    snprintf(store->name, sizeof store->name, "%s", file->claim.name);
    return database;
}
