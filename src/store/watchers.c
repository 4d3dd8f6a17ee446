// A watcher subscribes first and reads second, so no change falls between the two. A wake-up means
// only "read again", and one read serves all the watchers of a game. A watcher is judged only by a
// read that began after it arrived, so it never sees a state older than the one it knows.
//
// A change on this server wakes them at once. LISTEN does not work through PgBouncer, so the
// changes of other servers are found by asking for the versions of all watched games in one query.
#include "watchers.h"

#include "bridge/clock.h"
#include "bridge/log.h"
#include "bridge/ticker.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

#define LONGEST_WAIT (25 * SECOND)
#define LOOK_INTERVAL (300 * MILLISECOND) // with the query's own time, within the promised 500

enum { BUCKETS = 16384 };

typedef struct {
    StoreOp *first, *last;
} OpList;

typedef struct Watched Watched;
struct Watched {
    StoreOp read; // first, so that its callback finds the rest
    Watchers *watchers;
    LIST_ENTRY(Watched) in_bucket, in_all;
    Sighting seen;  // by the last read
    int64_t expiry; // likewise
    OpList arrived; // for the next read to judge
    OpList asked;   // for the read under way to judge
    OpList waiting; // they know the version seen; oldest first
    bool reading, must_read_again;
    Watched *next_to_read;
};

struct Watchers {
    Store *store;
    Database *database;
    pthread_mutex_t lock; // guards all below, and every Watched but for its `read`
    LIST_HEAD(, Watched) buckets[BUCKETS], all;
    _Atomic size_t games;
    bool dismissed;
    Ticker ticker;
};

static void push(OpList *list, StoreOp *op) {
    op->next = NULL;
    *(list->first ? &list->last->next : &list->first) = op;
    list->last = op;
}

static StoreOp *pop(OpList *list) {
    StoreOp *op = list->first;
    list->first = op ? op->next : NULL;
    return op;
}

static size_t bucket_of(const uint8_t *id) {
    return (size_t)(id[0] << 8 | id[1]) % BUCKETS;
}

static Watched *find(Watchers *watchers, const uint8_t *id) {
    Watched *game = LIST_FIRST(&watchers->buckets[bucket_of(id)]);
    while (game && memcmp(game->seen.id, id, ID_SIZE) != 0)
        game = LIST_NEXT(game, in_bucket);
    return game;
}

// Returns whether the caller is to call read_game, once it has let go of the lock.
static bool want_read(Watched *game) {
    if ((game->must_read_again = game->reading))
        return false;
    game->asked = game->arrived;
    game->arrived = (OpList){0};
    return game->reading = true;
}

// Answers those whom the finished read has news for. Returns whether to read again.
static bool judge(Watched *game) {
    Watchers *watchers = game->watchers;
    const StoreOp read = game->read;
    bool found = read.outcome == OUTCOME_UNCHANGED;
    OpList answered = {0};
    pthread_mutex_lock(&watchers->lock);
    if (!found || watchers->dismissed || read.record.version != game->seen.version) {
        answered = game->waiting;
        game->waiting = (OpList){0};
    }
    for (StoreOp *op; (op = pop(&game->asked));) {
        bool waits = found && !watchers->dismissed && op->turn.version == read.record.version;
        push(waits ? &game->waiting : &answered, op);
    }
    game->seen.version = read.record.version;
    game->expiry = read.record.expires_at;
    game->reading = false;
    bool watched = game->waiting.first || game->arrived.first;
    bool again = watched && game->must_read_again && want_read(game);
    if (!watched) {
        LIST_REMOVE(game, in_bucket);
        LIST_REMOVE(game, in_all);
        free(game);
        watchers->games--;
    }
    pthread_mutex_unlock(&watchers->lock);
    for (StoreOp *op = answered.first; op; op = op->next) {
        op->record = read.record;
        op->outcome = read.outcome;
    }
    store_complete(answered.first);
    return again;
}

static void read_game(Watched *game) {
    do {
        game->read.now = clock_now();
        if (store_submit(game->watchers->store, &game->read) == STORE_PENDING)
            return;
    } while (judge(game));
}

static void on_read(StoreOp *op) {
    if (judge((Watched *)op))
        read_game((Watched *)op);
}

static Watched *find_or_add(Watchers *watchers, const uint8_t *id) {
    Watched *game = find(watchers, id);
    if (game || !(game = malloc(sizeof *game)))
        return game;
    *game = (Watched){{STORE_READ, .done = on_read}, .watchers = watchers};
    memcpy(game->read.record.id, id, ID_SIZE);
    memcpy(game->seen.id, id, ID_SIZE);
    LIST_INSERT_HEAD(&watchers->buckets[bucket_of(id)], game, in_bucket);
    LIST_INSERT_HEAD(&watchers->all, game, in_all);
    watchers->games++;
    return game;
}

void watchers_add(Watchers *watchers, StoreOp *op) {
    op->queued_at = clock_ticks();
    op->outcome = OUTCOME_UNAVAILABLE;
    pthread_mutex_lock(&watchers->lock);
    Watched *game = find_or_add(watchers, op->record.id);
    if (game)
        push(&game->arrived, op);
    bool reads = game && want_read(game);
    pthread_mutex_unlock(&watchers->lock);
    if (reads)
        read_game(game);
    else if (!game)
        op->done(op);
}

void watchers_wake(Watchers *watchers, const uint8_t id[static ID_SIZE]) {
    if (watchers->games == 0)
        return;
    pthread_mutex_lock(&watchers->lock);
    Watched *game = find(watchers, id);
    bool reads = game && want_read(game);
    pthread_mutex_unlock(&watchers->lock);
    if (reads)
        read_game(game);
}

// Reads each game that has expired, or that has a watcher whose wait is over.
static void read_those_due(Watchers *watchers) {
    int64_t now = clock_now();
    int64_t too_old = clock_ticks() - LONGEST_WAIT;
    Watched *due = NULL;
    Watched *game;
    pthread_mutex_lock(&watchers->lock);
    LIST_FOREACH(game, &watchers->all, in_all) {
        while (game->waiting.first && game->waiting.first->queued_at <= too_old) {
            game->waiting.first->turn.version = ANY_VERSION; // so that any version is news
            push(&game->arrived, pop(&game->waiting));
        }
        if ((game->arrived.first || game->expiry <= now || watchers->dismissed) &&
            want_read(game)) {
            game->next_to_read = due;
            due = game;
        }
    }
    pthread_mutex_unlock(&watchers->lock);
    while ((game = due)) {
        due = game->next_to_read;
        read_game(game);
    }
}

static void look_for_changes_elsewhere(Watchers *watchers) {
    size_t count = 0;
    Watched *game;
    pthread_mutex_lock(&watchers->lock);
    Sighting *sightings = malloc(watchers->games * sizeof *sightings);
    LIST_FOREACH(game, &watchers->all, in_all)
        if (sightings && game->waiting.first)
            sightings[count++] = game->seen;
    pthread_mutex_unlock(&watchers->lock);
    if (count > 0)
        count = watchers->database->keep_changed(watchers->database, sightings, count);
    while (count > 0)
        watchers_wake(watchers, sightings[--count].id);
    free(sightings);
}

static int64_t look(void *context) {
    Watchers *watchers = context;
    int64_t started_at = clock_ticks();
    read_those_due(watchers);
    if (watchers->database->keep_changed)
        look_for_changes_elsewhere(watchers);
    return started_at + LOOK_INTERVAL - clock_ticks();
}

Watchers *watchers_start(Store *store, Database *database) {
    Watchers *watchers = log_allocate(sizeof *watchers);
    if (!watchers)
        return NULL;
    watchers->store = store;
    watchers->database = database;
    pthread_mutex_init(&watchers->lock, NULL);
    if (ticker_start(&watchers->ticker, look, watchers))
        return watchers;
    free(watchers);
    return NULL;
}

void watchers_dismiss(Watchers *watchers) {
    pthread_mutex_lock(&watchers->lock);
    watchers->dismissed = true;
    pthread_mutex_unlock(&watchers->lock);
    read_those_due(watchers);
}

void watchers_stop(Watchers *watchers) {
    ticker_stop(&watchers->ticker);
    watchers_dismiss(watchers);
    while (watchers->games > 0)
        usleep(MILLISECOND);
}
