#include "tally.h"

#include <sys/param.h>

int64_t tally_live(Tally *tally) {
    pthread_mutex_lock(&tally->lock);
    int64_t live = tally->held - tally->expired;
    pthread_mutex_unlock(&tally->lock);
    return MAX(live, 0);
}

void tally_counted(Tally *tally, int64_t added_before, int64_t held, int64_t expired) {
    pthread_mutex_lock(&tally->lock);
    tally->held = held + tally->added - added_before;
    tally->expired = expired;
    tally->counts++;
    pthread_mutex_unlock(&tally->lock);
}

void tally_committed(Tally *tally, int64_t counts_before, int64_t added, int64_t deleted,
                     int64_t of_them_expired) {
    pthread_mutex_lock(&tally->lock);
    if (counts_before == tally->counts) {
        // Another server may have made these games since the count, so the figure stops at 0.
        tally->held -= MIN(deleted, tally->held);
        tally->expired -= MIN(of_them_expired, tally->expired);
    }
    tally->held += added;
    tally->added += added;
    pthread_mutex_unlock(&tally->lock);
}
