#include "archive.h"

#include "common/clock.h"
#include "common/log.h"
#include "common/text.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

void archive_count_game(GameCounts *counts, const Record *record) {
    counts->games++;
    if (record->expires_at <= clock_now())
        counts->expired++;
}

void archive_report(const char *verb, GameCounts counts, const char *from, const char *to) {
    log_line("%s %lld %s (%lld expired) from %s to %s", verb, (long long)counts.games,
             counts.games == 1 ? "game" : "games", (long long)counts.expired, from, to);
}

// A name such as backup-12:00.db is a file's, and must pass.
static bool looks_like_address(const char *file) {
    static const char *const patterns[] = {"*://*", "*:*@*", "*password=*", "*pwd=*"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (fnmatch(patterns[i], file, FNM_CASEFOLD) == 0)
            return true;
    }
    return false;
}

static bool is_stream(const char *file) {
    if (strcmp(file, "-") == 0)
        return true;
    struct stat status;
    if (stat(file, &status) != 0)
        return false;
    return !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

bool archive_check_file_name(const char *file) {
    if (looks_like_address(file))
        return log_error("FILE must be a file's path, but it looks like a database's address; give "
                         "the database as --store");
    if (is_stream(file))
        return log_error("a backup cannot go through - or a pipe; an ordinary file is needed");
    return true;
}
