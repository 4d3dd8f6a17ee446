#include "census.h"

#include <stdlib.h>

enum { RECOUNT_SECONDS = 10 }; // counting reads every row

static int64_t read_locked(Census *census, const int64_t *field) {
    pthread_mutex_lock(&census->lock);
    int64_t value = *field;
    pthread_mutex_unlock(&census->lock);
    return value;
}

int64_t census_games(Census *census) {
    return read_locked(census, &census->games);
}

bool census_begin_create(Census *census) {
    pthread_mutex_lock(&census->lock);
    bool has_room = census->games < census->limit;
    census->games += has_room;
    census->admitted += has_room;
    pthread_mutex_unlock(&census->lock);
    return has_room;
}

void census_end_create(Census *census) {
    pthread_mutex_lock(&census->lock);
    census->settled++;
    pthread_mutex_unlock(&census->lock);
}

int64_t census_begin_delete(Census *census) {
    return read_locked(census, &census->counts);
}

void census_end_delete(Census *census, int64_t ticket) {
    pthread_mutex_lock(&census->lock);
    if (ticket == census->counts && census->games > 0) // 0 if another server made it just now
        census->games--;
    pthread_mutex_unlock(&census->lock);
}

bool census_begin_count(Census *census, int64_t now, int64_t *ticket) {
    pthread_mutex_lock(&census->lock);
    // A full server looks for room every second, but not before the count can be exact.
    bool seeks_room = census->games >= census->limit && census->settled == census->admitted;
    bool due = llabs(now - census->counted_at) >= (seeks_room ? 1 : RECOUNT_SECONDS);
    if (due)
        census->counted_at = now;
    *ticket = census->settled;
    pthread_mutex_unlock(&census->lock);
    return due;
}

void census_end_count(Census *census, int64_t ticket, int64_t counted) {
    pthread_mutex_lock(&census->lock);
    census->games = counted + census->admitted - ticket;
    census->counts++;
    pthread_mutex_unlock(&census->lock);
}
