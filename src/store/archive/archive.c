#include "archive.h"

#include "bridge/clock.h"
#include "bridge/log.h"

#include <fnmatch.h>

void archive_count_game(GameCounts *counts, const Record *record) {
    counts->games++;
    if (record->expires_at <= clock_now())
        counts->expired++;
}

void archive_report(const char *verb, GameCounts counts, const char *from, const char *to) {
    log_line("%s %lld %s (%lld expired) from %s to %s", verb, (long long)counts.games,
             counts.games == 1 ? "game" : "games", (long long)counts.expired, from, to);
}

bool archive_check_file_name(const char *file) {
    // A name such as backup-12:00.db is a file's, and must pass.
    const char *address = "@(*://*|*:*@*|*password=*|*pwd=*)";
    if (fnmatch(address, file, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
        return log_error("FILE must be a file's path, but it looks like a database's address; give "
                         "the database as --store");
    return true;
}
