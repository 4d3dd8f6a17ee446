// One server's figure for the games in a shared database: the last count, plus its own creates
// since, less its own deletes. A count runs beside those, and may or may not see one that overlaps
// it. Such a create is added and such a delete is not subtracted, so the figure errs only upwards,
// until the next count.
#pragma once

#include <pthread.h>
#include <stdint.h>

typedef struct {
    pthread_mutex_t lock;
    _Atomic int64_t held;    // the rows in the table
    _Atomic int64_t expired; // those of them that have expired
    _Atomic int64_t added;   // the games that this server has ever added
    _Atomic int64_t counts;  // the counts that have ended
} Tally;

// Returns the figure for the unexpired games.
int64_t tally_live(Tally *tally);
// Takes in a count, given what `added` was before it began.
void tally_counted(Tally *tally, int64_t added_before, int64_t held, int64_t expired);
// Takes in a commit, given what `counts` was before it began.
void tally_committed(Tally *tally, int64_t counts_before, int64_t added, int64_t deleted,
                     int64_t of_them_expired);
