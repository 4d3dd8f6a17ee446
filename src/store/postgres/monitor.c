#include "monitor.h"
#include "../format.h"
#include "../secret.h"
#include "rows.h"

#include "common/clock.h"
#include "common/log.h"

#define FORMAT_INTERVAL SECOND
#define COUNT_INTERVAL (10 * SECOND)

static bool count_games(Monitor *monitor) {
    int64_t added_before = monitor->tally.added;
    int64_t held;
    int64_t expired;
    bool counted = pg_rows_count(&monitor->link, clock_now(), &held, &expired);
    if (counted)
        tally_counted(&monitor->tally, added_before, held, expired);
    monitor->counted_at = clock_ticks();
    return counted;
}

// Returns whether the secret has changed, as it does when the database is given other games. If the
// format cannot be read, what was last known of it stands.
static bool follow_format(Monitor *monitor) {
    PgFormat format;
    if (!pg_schema_poll_format(&monitor->link, &format))
        return false;
    // Only a server that is starting upgrades. A running one could do so in the middle of a load.
    if (format.fault[0] == '\0' && format.version < FORMAT_VERSION)
        snprintf(format.fault, sizeof format.fault,
                 "the database has gone back to format version %d; restart a server to upgrade it",
                 format.version);
    bool has_new_secret = false;
    if (format.fault[0] == '\0')
        has_new_secret = secret_follow(monitor->store, format.secret);
    pthread_mutex_lock(&monitor->lock);
    monitor->format = format;
    pthread_mutex_unlock(&monitor->lock);
    return has_new_secret;
}

static int64_t run_monitor(void *context) {
    Monitor *monitor = context;
    bool has_new_secret = follow_format(monitor);
    bool is_full = tally_live(&monitor->tally) >= monitor->store->config.max_games;
    bool count_is_old = clock_ticks() - monitor->counted_at >= COUNT_INTERVAL;
    if (has_new_secret || is_full || count_is_old)
        count_games(monitor);
    return FORMAT_INTERVAL;
}

bool monitor_check_format(Monitor *monitor, char *error, size_t size) {
    pthread_mutex_lock(&monitor->lock);
    bool can_serve = monitor->format.fault[0] == '\0';
    if (!can_serve)
        snprintf(error, size, "%s", monitor->format.fault);
    pthread_mutex_unlock(&monitor->lock);
    return can_serve;
}

bool monitor_start(Monitor *monitor, Store *store) {
    monitor->store = store;
    monitor->link = link_to(store->config.location);
    pthread_mutex_init(&monitor->lock, NULL);
    pthread_mutex_init(&monitor->tally.lock, NULL);
    if (!count_games(monitor))
        return log_error("cannot read the games in PostgreSQL: %s", monitor->link.connection.error);
    return ticker_start(&monitor->ticker, run_monitor, monitor);
}

void monitor_stop(Monitor *monitor) {
    ticker_stop(&monitor->ticker);
    link_close(&monitor->link);
}
