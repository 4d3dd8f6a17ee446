// Nothing changes until both the file and its copy have been checked. A file store becomes a copy
// of the file, in the format that it has, and PostgreSQL takes its games in one transaction.
#include "../restore.h"
#include "../postgres/import.h"
#include "../store.h"
#include "check.h"
#include "progress.h"
#include "target.h"

#include "common/log.h"
#include "common/text.h"

#include <stdio.h>
#include <sys/stat.h>

typedef struct {
    Source source;
    GameCounts counts;
    bool replace;
} Restore;

static bool refuse_to_replace(const char *store_name, int64_t games) {
    return log_error("the store %s has %lld %s; to lose what it holds, add --replace", store_name,
                     (long long)games, games == 1 ? "game" : "games");
}

static bool is_same_file(const char *one, const char *other) {
    struct stat first;
    struct stat second;
    if (stat(one, &first) != 0 || stat(other, &second) != 0)
        return false;
    return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool would_be_removed(const Source *source, const Target *target) {
    static const char *const suffixes[] = {"-wal", "-shm", "-journal", ".restoring",
                                           ".restoring-journal"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char path[PATH_MAX + sizeof ".restoring-journal"];
        snprintf(path, sizeof path, "%s%s", target->claim.path, suffixes[i]);
        if (is_same_file(source->path, path))
            return true;
    }
    return false;
}

static bool replace_file(Restore *restore, Target *target) {
    if (would_be_removed(&restore->source, target))
        return log_error("%s has a name that the store uses for a file of its own; rename it first",
                         restore->source.db.name);
    int64_t games = 0;
    if (!restore->replace && !target_count_games(target, &games))
        return false;
    if (games > 0)
        return refuse_to_replace(target->claim.name, games);
    if (!target_replace(target, &restore->source, &restore->counts))
        return false;
    archive_report("restored", restore->counts, restore->source.db.name, target->claim.name);
    return true;
}

static bool restore_to_file(Restore *restore, const char *location) {
    if (is_same_file(restore->source.path, location))
        return log_error("%s is the store itself; name another store with --store",
                         restore->source.db.name);
    Target target;
    bool restored = target_open(&target, location);
    if (restored)
        restored = replace_file(restore, &target);
    target_close(&target);
    return restored;
}

typedef struct {
    PgImport *import;
    Progress progress;
} Upload;

static bool upload_game(void *context, const Record *record, int64_t serial) {
    Upload *upload = context;
    progress_advance(&upload->progress);
    return pg_import_add(upload->import, record);
}

static bool upload_games(const Restore *restore, PgImport *import) {
    const Source *source = &restore->source;
    Upload upload = {.import = import,
                     .progress = progress_start("copying", restore->counts.games)};
    GameReader reader = {
        .take = upload_game, .context = &upload, .on_impossible = sqlite_rows_refuse};
    bool uploaded = sqlite_rows_read_all(&source->db, source->version, &reader);
    if (uploaded)
        uploaded = pg_import_commit(import, restore->counts.games);
    progress_end(&upload.progress);
    return uploaded;
}

static bool check_may_replace(const Restore *restore, PgImport *import) {
    int64_t games = 0;
    if (!restore->replace && !pg_import_count_games(import, &games))
        return false;
    if (games > 0)
        return refuse_to_replace(import->name, games);
    return true;
}

// The first check disturbs no player. The second, under the lock, is the one that cannot be raced.
static bool replace_database(const Restore *restore, PgImport *import) {
    uint8_t secret[SECRET_SIZE];
    if (!source_read_secret(&restore->source, secret))
        return false;
    if (!check_may_replace(restore, import))
        return false;
    if (!pg_import_lock(import))
        return false;
    if (!check_may_replace(restore, import))
        return false;
    if (!pg_import_reset(import, secret))
        return false;
    if (!upload_games(restore, import))
        return false;
    archive_report("restored", restore->counts, restore->source.db.name, import->name);
    return true;
}

// The games are checked first, so that a bad file never keeps players waiting on the lock.
static bool restore_to_postgres(Restore *restore, const char *url) {
    if (!check_source_games(&restore->source, &restore->counts))
        return false;
    PgImport import;
    bool restored = pg_import_open(&import, url);
    if (restored)
        restored = replace_database(restore, &import);
    pg_import_close(&import);
    return restored;
}

static bool check_and_restore(Restore *restore, const char *location) {
    // Whatever its players did from now on would be lost.
    if (restore->source.is_served)
        return log_error("%s is in use by a server; stop it, or restore a backup of it",
                         restore->source.db.name);
    if (!source_check_structure(&restore->source))
        return false;
    if (store_kind(location) == STORE_POSTGRES)
        return restore_to_postgres(restore, location);
    return restore_to_file(restore, location);
}

bool store_restore(const char *location, const char *file, bool replace) {
    if (!archive_check_file_name(file))
        return false;
    if (store_kind(location) == STORE_MEMORY)
        return log_error(
            "this command fills a file store or PostgreSQL, and --store names neither");
    Restore restore = {.replace = replace};
    bool restored = source_open(&restore.source, file, file);
    if (restored)
        restored = check_and_restore(&restore, location);
    source_close(&restore.source);
    return restored;
}
