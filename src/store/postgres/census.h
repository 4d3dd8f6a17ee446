// One server's figure for the games in a shared database: the last count, plus its own creates
// since, less its own deletes. A count runs beside those, and may or may not see one that overlaps
// it. Such a create is added and such a delete is not subtracted, so the figure errs only upwards,
// until the next count, and a server on its own never passes the limit.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    pthread_mutex_t lock;
    int64_t limit;
    int64_t games;
    int64_t admitted, settled; // creates so far, and those of them whose write has ended
    int64_t counts;            // that have ended
    int64_t counted_at;        // in seconds
} Census;

#define CENSUS_OF(most) ((Census){.lock = PTHREAD_MUTEX_INITIALIZER, .limit = (most)})

int64_t census_games(Census *census);

// Each pair goes round its work in the database. A `ticket` is passed from the first to the second.

// False if there is no room.
bool census_begin_create(Census *census);
// After a failed write too, which may still land.
void census_end_create(Census *census);

int64_t census_begin_delete(Census *census);
// Only if a game was deleted.
void census_end_delete(Census *census, int64_t ticket);

// False if no count is due.
bool census_begin_count(Census *census, int64_t now, int64_t *ticket);
// Only if the games were counted.
void census_end_count(Census *census, int64_t ticket, int64_t counted);
