#include "fake_database.h"
#include "../../src/store/memory.h"

#include <string.h>
#include <unistd.h>

enum { CAPACITY = 10000 };

Fake fake;

static Memory games;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // Both lanes read `games`.
static _Atomic int64_t ticks = 1;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses this name
int64_t __wrap_clock_ticks(void);

int64_t __wrap_clock_ticks(void) {
    return ticks;
}
// NOLINTEND(bugprone-reserved-identifier)

void fake_advance(int64_t microseconds) {
    ticks += microseconds;
}

static void hang_while(const atomic_bool *flag) {
    if (!*flag)
        return;
    fake.hanging++;
    while (*flag)
        usleep(500);
    fake.hanging--;
}

static bool fail(Draft *draft) {
    draft->error = "the fake has been told to fail";
    return false;
}

static bool begin_sweep(Database *database, Draft *draft, int64_t now) {
    pthread_mutex_lock(&lock);
    games.base.begin_sweep(&games.base, draft, now);
    pthread_mutex_unlock(&lock);
    return true;
}

// A read that hangs has already taken its snapshot.
static bool load(Database *database, Draft *draft) {
    pthread_mutex_lock(&lock);
    games.base.load(&games.base, draft);
    pthread_mutex_unlock(&lock);
    if (!draft->read_only)
        return true;
    hang_while(&fake.reads_hang);
    fake.reads++;
    return fake.reads_fail ? fail(draft) : true;
}

static bool is_locked(const Row *row) {
    const Record *locked = fake.locked_game;
    return locked && memcmp(locked->id, row->record.id, ID_SIZE) == 0;
}

static bool commit(Database *database, Draft *draft) {
    hang_while(&fake.writes_hang);
    if (fake.writes_fail)
        return fail(draft);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < draft->count; i++) {
        Row *row = &draft->rows[i];
        if (row->write == WRITE_NONE)
            continue;
        row->result = is_locked(row) ? ROW_CONTENDED : ROW_WRITTEN;
        if (row->result == ROW_CONTENDED)
            fake.conflicts++;
        else if (row->write == WRITE_DELETE)
            table_remove(&games.table, row->record.id);
        else
            table_put(&games.table, &row->record, 0);
    }
    pthread_mutex_unlock(&lock);
    fake.commits++;
    return true;
}

static bool probe(Database *database, Draft *draft) {
    fake.probes++;
    return fake.writes_fail ? fail(draft) : true;
}

static size_t find_changed(Database *database, GameVersion *known, size_t count) {
    hang_while(&fake.polls_hang);
    size_t changed = 0;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < count && !fake.polls_find_nothing; i++) {
        const Slot *slot = table_find(&games.table, known[i].id);
        if (!slot || slot->record.version != known[i].version) {
            known[changed] = known[i];
            changed++;
        }
    }
    pthread_mutex_unlock(&lock);
    fake.polls++;
    return changed;
}

static int64_t count_held(Database *database) {
    pthread_mutex_lock(&lock);
    int64_t held = games.table.count;
    pthread_mutex_unlock(&lock);
    return held;
}

static int64_t count_live(Database *database, int64_t now) {
    return count_held(database);
}

static void close_fake(Database *database) {
    table_destroy(&games.table);
}

void fake_change_elsewhere(const Record *record) {
    pthread_mutex_lock(&lock);
    table_put(&games.table, record, 0);
    pthread_mutex_unlock(&lock);
}

Database *fake_open(Store *store) {
    static Database database = {
        .can_block = true,
        .is_shared = true,
        .begin_sweep = begin_sweep,
        .load = load,
        .commit = commit,
        .probe = probe,
        .find_changed = find_changed,
        .count_held = count_held,
        .count_live = count_live,
        .close = close_fake,
    };
    memset(&fake, 0, sizeof fake);
    return memory_init(&games, CAPACITY) ? &database : NULL;
}
