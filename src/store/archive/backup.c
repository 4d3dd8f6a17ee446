// A file store is copied as it is, in its own format. PostgreSQL's games are read one by one, and
// written to a new file store. Either way, a game that no play could have led to is left out,
// because a file that held one could be neither served nor restored.
#include "../backup.h"
#include "../postgres/export.h"
#include "../sqlite/claim.h"
#include "../sqlite/schema.h"
#include "../store.h"
#include "check.h"
#include "partial.h"
#include "progress.h"

#include "common/log.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
    Partial partial;
    char store_name[PATH_MAX];
    GameCounts counts;
} Backup;

static bool back_up_file(Backup *backup, const char *location) {
    snprintf(backup->store_name, sizeof backup->store_name, "%s", claim_name(location, location));
    const char *path = backup->partial.path;
    Source source;
    bool succeeded = source_open(&source, location, backup->store_name);
    if (succeeded)
        succeeded = source_check_structure(&source);
    if (succeeded)
        succeeded = source_copy(&source, path);
    // A server may be waiting to start on the source.
    source_close(&source);
    if (succeeded)
        succeeded = check_copy(&source, path, &backup->counts, sqlite_rows_delete);
    return succeeded;
}

// A new file store, while it is being filled.
typedef struct {
    Sqlite db;
    WriteStatements statements;
    GameCounts *counts;
    Progress progress;
} NewFile;

// The file is of no use until it is whole, so it needs no journal and no sync on the way.
static bool begin_new_file(NewFile *file, const char *path, const uint8_t *secret) {
    if (!query_open(&file->db, path, SQLITE_OPEN_READWRITE))
        return false;
    if (!query_execute(&file->db, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN"))
        return false;
    if (!sqlite_schema_upgrade(&file->db, 0, secret))
        return false;
    return sqlite_rows_prepare(&file->db, &file->statements);
}

static bool add_to_new_file(void *context, const Record *record) {
    NewFile *file = context;
    Row row = {.record = *record, .write = WRITE_INSERT};
    if (!sqlite_rows_write(&file->statements, &row))
        return query_fail(&file->db);
    archive_count_game(file->counts, record);
    progress_advance(&file->progress);
    return true;
}

static bool write_new_file(Backup *backup, PgExport *export) {
    NewFile file = {
        .db = {.name = backup->partial.target, .purpose = "write"},
        .counts = &backup->counts,
        .progress = progress_start("copying", export->games),
    };
    bool written = begin_new_file(&file, backup->partial.path, export->secret);
    if (written)
        written = pg_export_games(export, add_to_new_file, &file);
    if (written)
        written = query_execute(&file.db, "COMMIT");
    progress_end(&file.progress);
    query_close(&file.db);
    return written;
}

// Each game was checked as it was read, so the new file need only open and have them all.
static bool check_new_file(const Backup *backup, const PgExport *export) {
    Source copy;
    bool is_good = source_open(&copy, backup->partial.path, backup->partial.target);
    if (is_good)
        is_good = source_check_structure(&copy);
    int64_t expected = export->games - export->impossible;
    if (is_good && copy.rows != expected)
        is_good = log_error("the copy of %s has %lld of its %lld games", export->name,
                            (long long)copy.rows, (long long)expected);
    source_close(&copy);
    return is_good;
}

static bool back_up_postgres(Backup *backup, const char *url) {
    PgExport export;
    bool succeeded = pg_export_begin(&export, url);
    if (succeeded)
        succeeded = write_new_file(backup, &export);
    pg_export_end(&export);
    if (succeeded)
        succeeded = check_new_file(backup, &export);
    snprintf(backup->store_name, sizeof backup->store_name, "%s", export.name);
    backup->counts.left_out = export.impossible;
    return succeeded;
}

static bool write_and_publish(Backup *backup, const char *location) {
    bool written;
    if (store_kind(location) == STORE_POSTGRES)
        written = back_up_postgres(backup, location);
    else
        written = back_up_file(backup, location);
    if (!written)
        return false;
    if (!partial_sync(&backup->partial))
        return false;
    return partial_publish(&backup->partial);
}

static bool back_up(Backup *backup, const char *location, const char *target) {
    if (!archive_check_file_name(target))
        return false;
    if (store_kind(location) == STORE_MEMORY)
        return log_error(
            "this command copies a file store or PostgreSQL, and --store names neither");
    if (access(target, F_OK) == 0)
        return log_error("%s exists, and a backup never replaces a file", target);
    if (!partial_create(&backup->partial, target))
        return false;
    bool succeeded = write_and_publish(backup, location);
    partial_release(&backup->partial);
    return succeeded;
}

BackupResult store_backup(const char *location, const char *target, bool is_quiet) {
    Backup backup = {0};
    if (!back_up(&backup, location, target))
        return BACKUP_FAILED;
    if (!is_quiet)
        archive_report("backed up", backup.counts, backup.store_name, target);
    if (backup.counts.left_out == 0)
        return BACKUP_WHOLE;
    log_error("the backup %s has left out %lld of the stored games, because no play could have "
              "led to them; it has all the others",
              target, (long long)backup.counts.left_out);
    return BACKUP_INCOMPLETE;
}
