// A watcher subscribes first and reads second, so no change falls between the two. A wake-up means
// only "read again". The read is an ordinary STORE_READ, and one serves all the watchers of a game.
//
//   from         event                                                        to
//   arrived      a read of its game begins                                    being read
//   being read   the read finds the version that the watcher knows            waiting
//   being read   the read finds anything else                                 answered
//   waiting      a read finds anything else, or ends after its wait has       answered
//
// So a watcher's first read begins after it has arrived, and never shows it a state older than the
// one that it knows.
//
// A change on this server wakes its watchers at once. LISTEN does not work through PgBouncer, so
// the changes of other servers are found by polling the versions of all watched games in one query.
#include "watchers.h"
#include "op_queue.h"

#include "common/clock.h"
#include "common/log.h"
#include "common/ticker.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/queue.h>
#include <unistd.h>

#define TIMER_INTERVAL (300 * MILLISECOND)
// With the query's own time, this is within the half second that the manual promises.
#define POLL_INTERVAL (300 * MILLISECOND)
#define NO_DEADLINE INT64_MAX

enum { BUCKET_COUNT = 16384 };

typedef struct WatchedGame WatchedGame;
struct WatchedGame {
    StoreOp read; // This comes first, so that its callback can find the rest.
    Watchers *watchers;
    LIST_ENTRY(WatchedGame) in_bucket;
    LIST_ENTRY(WatchedGame) in_all;
    SLIST_ENTRY(WatchedGame) in_due;

    GameVersion known; // The last read found this version, and this expiry.
    int64_t expires_at;

    OpQueue arrived;
    OpQueue being_read;
    OpQueue waiting;
    int64_t first_deadline; // the earliest among the watchers who are waiting

    bool is_being_read;
    bool must_read_again; // Something has happened since the read under way began.
};

struct Watchers {
    Store *store;
    Database *database;
    // The poller can block for as long as the database does, so the timer has its own thread.
    Ticker timer;
    Ticker poller;

    // The lock guards the members below, and all of each WatchedGame but its `read`.
    pthread_mutex_t lock;
    LIST_HEAD(, WatchedGame) buckets[BUCKET_COUNT];
    LIST_HEAD(, WatchedGame) all;
    _Atomic size_t game_count;
    bool dismissed;
};

static size_t bucket_of(const uint8_t *id) {
    return (size_t)(id[0] << 8 | id[1]) % BUCKET_COUNT;
}

static WatchedGame *find_game(Watchers *watchers, const uint8_t *id) {
    WatchedGame *game;
    LIST_FOREACH(game, &watchers->buckets[bucket_of(id)], in_bucket) {
        if (memcmp(game->known.id, id, ID_SIZE) == 0)
            return game;
    }
    return NULL;
}

static void remove_game(WatchedGame *game) {
    Watchers *watchers = game->watchers;
    LIST_REMOVE(game, in_bucket);
    LIST_REMOVE(game, in_all);
    free(game);
    watchers->game_count--;
}

// Asks for a read that begins after now. Returns whether the caller is to start it, by calling
// read_game once it has let go of the lock. If not, the read follows the one that is under way.
static bool request_read(WatchedGame *game) {
    if (game->is_being_read) {
        game->must_read_again = true;
        return false;
    }
    game->is_being_read = true;
    game->must_read_again = false;
    op_queue_move(&game->arrived, &game->being_read);
    return true;
}

static int64_t deadline_of(const StoreOp *watcher) {
    if (watcher->stop_waiting && *watcher->stop_waiting)
        return watcher->queued_at;
    return watcher->queued_at + watcher->wait_seconds * SECOND;
}

// Returns the watchers that the finished read answers, and lets the others wait.
static OpQueue take_answered(WatchedGame *game) {
    const StoreOp *read = &game->read;
    int64_t now = clock_ticks();
    bool may_wait = read->outcome == OUTCOME_UNCHANGED && !game->watchers->dismissed;
    bool has_news = !may_wait || read->record.version != game->known.version;

    // Each arrival brings a read, so a crowd that is waiting is gone through only if need be.
    OpQueue undecided = {0};
    if (has_news || game->first_deadline <= now) {
        op_queue_move(&game->waiting, &undecided);
        game->first_deadline = NO_DEADLINE;
    }
    op_queue_move(&game->being_read, &undecided);

    OpQueue answered = {0};
    while (!op_queue_is_empty(&undecided)) {
        StoreOp *watcher = op_queue_pop(&undecided);
        int64_t deadline = deadline_of(watcher);
        if (may_wait && watcher->turn.version == read->record.version && now < deadline) {
            op_queue_push(&game->waiting, watcher);
            game->first_deadline = MIN(game->first_deadline, deadline);
        } else {
            op_queue_push(&answered, watcher);
        }
    }
    return answered;
}

// Answers those for whom the finished read has news. Returns whether the caller is to start another
// read. If not, the game may have been freed.
static bool finish_read(WatchedGame *game) {
    Watchers *watchers = game->watchers;
    const Record record = game->read.record;
    const Outcome outcome = game->read.outcome;
    bool read_again = false;

    pthread_mutex_lock(&watchers->lock);
    OpQueue answered = take_answered(game);
    game->known.version = record.version;
    game->expires_at = record.expires_at;
    game->is_being_read = false;
    if (op_queue_is_empty(&game->waiting) && op_queue_is_empty(&game->arrived))
        remove_game(game);
    else if (game->must_read_again)
        read_again = request_read(game);
    pthread_mutex_unlock(&watchers->lock);

    for (StoreOp *watcher = answered.first; watcher; watcher = watcher->next) {
        watcher->record = record;
        watcher->outcome = outcome;
    }
    store_complete(answered.first);
    return read_again;
}

static void read_game(WatchedGame *game) {
    bool read_again = true;
    while (read_again) {
        game->read.now = clock_now();
        if (store_submit(game->watchers->store, &game->read) == STORE_PENDING)
            return; // on_read_done goes on from here.
        read_again = finish_read(game);
    }
}

static void on_read_done(StoreOp *read) {
    WatchedGame *game = (WatchedGame *)read;
    bool read_again = finish_read(game);
    if (read_again)
        read_game(game);
}

// Returns NULL if memory has run out.
static WatchedGame *add_game(Watchers *watchers, const uint8_t *id) {
    WatchedGame *game = calloc(1, sizeof *game);
    if (!game)
        return NULL;
    game->watchers = watchers;
    game->first_deadline = NO_DEADLINE;
    game->read.verb = STORE_READ;
    game->read.done = on_read_done;
    memcpy(game->read.record.id, id, ID_SIZE);
    memcpy(game->known.id, id, ID_SIZE);
    LIST_INSERT_HEAD(&watchers->buckets[bucket_of(id)], game, in_bucket);
    LIST_INSERT_HEAD(&watchers->all, game, in_all);
    watchers->game_count++;
    return game;
}

void watchers_add(Watchers *watchers, StoreOp *op) {
    op->queued_at = clock_ticks();
    pthread_mutex_lock(&watchers->lock);
    WatchedGame *game = find_game(watchers, op->record.id);
    if (!game)
        game = add_game(watchers, op->record.id);
    if (!game) {
        pthread_mutex_unlock(&watchers->lock);
        op->outcome = OUTCOME_UNAVAILABLE;
        op->done(op);
        return;
    }
    op_queue_push(&game->arrived, op);
    bool must_read = request_read(game);
    pthread_mutex_unlock(&watchers->lock);
    if (must_read)
        read_game(game);
}

void watchers_wake(Watchers *watchers, const uint8_t id[static ID_SIZE]) {
    if (watchers->game_count == 0)
        return;
    bool must_read = false;
    pthread_mutex_lock(&watchers->lock);
    WatchedGame *game = find_game(watchers, id);
    if (game)
        must_read = request_read(game);
    pthread_mutex_unlock(&watchers->lock);
    if (must_read)
        read_game(game);
}

// A deadline can come forward at any time, through `stop_waiting`.
static void update_first_deadline(WatchedGame *game) {
    for (const StoreOp *watcher = game->waiting.first; watcher; watcher = watcher->next)
        game->first_deadline = MIN(game->first_deadline, deadline_of(watcher));
}

// Reads each game that has expired, or that has a watcher whose wait is over.
static void read_due_games(Watchers *watchers) {
    int64_t second = clock_now();
    int64_t now = clock_ticks();
    SLIST_HEAD(, WatchedGame) due = SLIST_HEAD_INITIALIZER(due);
    WatchedGame *game;
    pthread_mutex_lock(&watchers->lock);
    LIST_FOREACH(game, &watchers->all, in_all) {
        update_first_deadline(game);
        bool is_due = game->expires_at <= second || game->first_deadline <= now;
        if (!is_due && !watchers->dismissed)
            continue;
        if (request_read(game))
            SLIST_INSERT_HEAD(&due, game, in_due);
    }
    pthread_mutex_unlock(&watchers->lock);
    while (!SLIST_EMPTY(&due)) {
        game = SLIST_FIRST(&due);
        SLIST_REMOVE_HEAD(&due, in_due);
        read_game(game);
    }
}

static int64_t run_timer(void *context) {
    read_due_games(context);
    return TIMER_INTERVAL;
}

// Lists the games on which someone waits, in memory that the caller frees.
static GameVersion *list_awaited_games(Watchers *watchers, size_t *count) {
    *count = 0;
    pthread_mutex_lock(&watchers->lock);
    GameVersion *games = malloc(watchers->game_count * sizeof *games);
    WatchedGame *game;
    LIST_FOREACH(game, &watchers->all, in_all) {
        if (games && !op_queue_is_empty(&game->waiting)) {
            games[*count] = game->known;
            *count += 1;
        }
    }
    pthread_mutex_unlock(&watchers->lock);
    return games;
}

static int64_t poll_for_changes(void *context) {
    Watchers *watchers = context;
    Database *database = watchers->database;
    int64_t next_poll_at = clock_ticks() + POLL_INTERVAL;
    size_t count;
    GameVersion *games = list_awaited_games(watchers, &count);
    if (count > 0) {
        size_t changed = database->find_changed(database, games, count);
        for (size_t i = 0; i < changed; i++)
            watchers_wake(watchers, games[i].id);
    }
    free(games);
    return next_poll_at - clock_ticks();
}

Watchers *watchers_start(Store *store, Database *database) {
    Watchers *watchers = calloc_or_log(1, sizeof *watchers);
    if (!watchers)
        return NULL;
    watchers->store = store;
    watchers->database = database;
    pthread_mutex_init(&watchers->lock, NULL);
    bool started = ticker_start(&watchers->timer, run_timer, watchers);
    if (started && database->is_shared)
        started = ticker_start(&watchers->poller, poll_for_changes, watchers);
    if (!started) {
        watchers_stop(watchers);
        watchers_free(watchers);
        return NULL;
    }
    return watchers;
}

void watchers_dismiss(Watchers *watchers) {
    pthread_mutex_lock(&watchers->lock);
    watchers->dismissed = true;
    pthread_mutex_unlock(&watchers->lock);
    read_due_games(watchers);
}

static bool has_games(Watchers *watchers) {
    pthread_mutex_lock(&watchers->lock);
    bool has_any = !LIST_EMPTY(&watchers->all);
    pthread_mutex_unlock(&watchers->lock);
    return has_any;
}

void watchers_stop(Watchers *watchers) {
    ticker_stop(&watchers->timer);
    ticker_stop(&watchers->poller);
    watchers_dismiss(watchers);
    while (has_games(watchers))
        usleep(MILLISECOND);
}

void watchers_free(Watchers *watchers) {
    free(watchers);
}
