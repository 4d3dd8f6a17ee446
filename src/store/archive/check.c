// Both ends of a copy must be checked. VACUUM INTO copies what it can reach of a damaged tree, and
// makes a sound one of that, so only the source shows such damage. It also leaves out a table whose
// stored SQL it does not recognise, which only the copy shows.
//
// The structure is checked in the source, and the games in the copy, so each is read once.
#include "check.h"
#include "../sqlite/schema.h"
#include "progress.h"

#include "common/log.h"

#include <stdlib.h>
#include <string.h>

// What one pass over the games has found.
typedef struct {
    const Sqlite *db;
    GameCounts *counts;
    uint8_t (*ids)[ID_SIZE];
    size_t id_limit;
    size_t id_count;
    Progress progress;
} Census;

static bool note_game(void *context, const Record *record, int64_t serial) {
    Census *census = context;
    if (census->id_count == census->id_limit)
        return log_error("the store %s is damaged", census->db->name);
    memcpy(census->ids[census->id_count], record->id, ID_SIZE);
    census->id_count++;
    archive_count_game(census->counts, record);
    progress_advance(&census->progress);
    return true;
}

static int compare_ids(const void *one, const void *other) {
    return memcmp(one, other, ID_SIZE);
}

static bool check_ids_differ(Census *census) {
    qsort(census->ids, census->id_count, ID_SIZE, compare_ids);
    for (size_t i = 1; i < census->id_count; i++) {
        if (compare_ids(census->ids[i - 1], census->ids[i]) == 0)
            return log_error("the store %s is damaged: two games have one id", census->db->name);
    }
    return true;
}

// `rows` is the number of rows that the file has.
static bool check_games(const Sqlite *db, int version, int64_t rows, GameCounts *counts,
                        OnImpossible *on_impossible) {
    Census census = {
        .db = db,
        .counts = counts,
        .id_limit = (size_t)rows,
        .progress = progress_start("checking", rows),
    };
    // An allocation of no bytes may fail, so there is room for one id more.
    census.ids = calloc_or_log(census.id_limit + 1, ID_SIZE);
    if (!census.ids)
        return false;
    GameReader reader = {.take = note_game, .context = &census, .on_impossible = on_impossible};
    bool is_good = sqlite_rows_read_all(db, version, &reader);
    counts->left_out = rows - (int64_t)census.id_count;
    progress_end(&census.progress);
    if (is_good)
        is_good = check_ids_differ(&census);
    free(census.ids);
    return is_good;
}

bool check_source_games(const Source *source, GameCounts *counts) {
    return check_games(&source->db, source->version, source->rows, counts, sqlite_rows_refuse);
}

static bool check_open_copy(const Source *source, const Sqlite *copy, GameCounts *counts,
                            OnImpossible *on_impossible) {
    uint8_t secret[SECRET_SIZE];
    if (source->version >= FIRST_FORMAT_WITH_SECRET && !sqlite_schema_require_secret(copy, secret))
        return false;
    int64_t rows;
    if (!query_number(copy, "SELECT count(*) FROM games", &rows))
        return false;
    // A server goes on adding and removing games, so its store has no one number of them.
    if (!source->is_served && rows != source->rows)
        return log_error("the store %s is damaged: its copy has %lld of its %lld games", copy->name,
                         (long long)rows, (long long)source->rows);
    // One transaction serves for all the games that may be deleted.
    if (!query_execute(copy, "BEGIN"))
        return false;
    if (!check_games(copy, source->version, rows, counts, on_impossible))
        return false;
    return query_execute(copy, "COMMIT");
}

// A fault in the copy is the source's, so messages name the source.
bool check_copy(const Source *source, const char *path, GameCounts *counts,
                OnImpossible *on_impossible) {
    Sqlite copy = {.name = source->db.name, .purpose = "copy the store"};
    bool is_good = query_open(&copy, path, SQLITE_OPEN_READWRITE);
    if (is_good)
        is_good = check_open_copy(source, &copy, counts, on_impossible);
    query_close(&copy);
    return is_good;
}
