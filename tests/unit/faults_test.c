// The rules for batches, deadlines, health and watchers, on a database that misbehaves on command.
// Time passes only when a test says so.
#include "fake_database.h"
#include "test.h"

#include "common/clock.h"

#include <unistd.h>

enum { TTL = 1000, MAX_GAMES = 20 };

// The limit is only there to end a test that has hung.
#define await(condition)                                                                           \
    for (int waited = 0; !(condition); waited++) {                                                 \
        if (waited == 60000)                                                                       \
            fail_msg("gave up waiting for %s", #condition);                                        \
        usleep(500);                                                                               \
    }

enum { WAIT_SECONDS = 25 };

typedef struct {
    StoreOp op;
    atomic_int answers;
} Call;

static Store *store;
static int64_t now;

static int open_store(void **state) {
    now = clock_now();
    store = store_open_database(&(StoreConfig){.ttl = TTL, .max_games = MAX_GAMES}, fake_open);
    return store ? 0 : -1;
}

static int close_store(void **state) {
    fake.reads_hang = false;
    fake.writes_hang = false;
    fake.polls_hang = false;
    fake.locked_game = NULL;
    store->close(store);
    return 0;
}

static void on_done(StoreOp *op) {
    ((Call *)op)->answers++;
}

static Call *start(StoreVerb verb, Record game, char action) {
    Call *call = keep(calloc(1, sizeof *call));
    call->op = (StoreOp){.verb = verb, .now = now, .record = game, .done = on_done};
    call->op.turn = (Turn){.action = action, .version = game.version};
    call->op.wait_seconds = WAIT_SECONDS;
    if (store_submit(store, &call->op) == STORE_FINISHED)
        call->answers = 1;
    return call;
}

static Outcome outcome(Call *call) {
    await(call->answers > 0);
    assert_int_equal(call->answers, 1);
    return call->op.outcome;
}

static Call *start_create(void) {
    return start(STORE_CREATE, record_preset((Bridge){.sides = 0xFF, .size = 8}), 0);
}

static Call *start_move(Record game) {
    return start(STORE_PLAY, game, 'U');
}

static Call *start_read(Record game) {
    return start(STORE_READ, game, 0);
}

static Record result(Call *call, Outcome expected) {
    assert_int_equal(outcome(call), expected);
    return call->op.record;
}

static Record create(void) {
    return result(start_create(), OUTCOME_CHANGED);
}

static int stored_version(Record game) {
    return result(start_read(game), OUTCOME_UNCHANGED).version;
}

static Outcome sweep(void) {
    return outcome(start(STORE_SWEEP, (Record){0}, 0));
}

// Returns once the move's commit hangs.
static Call *start_hanging_move(Record game) {
    fake.writes_hang = true;
    Call *move = start_move(game);
    await(fake.hanging == 1);
    return move;
}

// Returns once the watcher's first read is over. The read lane takes its batches in turn.
static Call *start_waiting(Record game) {
    int reads = fake.reads;
    Call *watcher = start(STORE_WATCH, game, 0);
    await(fake.reads > reads);
    stored_version(game);
    assert_int_equal(watcher->answers, 0);
    return watcher;
}

TEST(changes_that_gather_share_one_commit) {
    Call *first = start_hanging_move(create());
    Call *gathered[10];
    EACH(call, gathered)
        *call = start_create();
    fake.writes_hang = false;
    result(first, OUTCOME_CHANGED);
    EACH(call, gathered)
        result(*call, OUTCOME_CHANGED);
    assert_int_equal(fake.commits, 3);
    assert_int_equal(store->commits, 3);
    assert_int_equal(store->changes, 12);
}

TEST(nobody_sees_a_change_before_its_commit_and_reads_go_on) {
    Record game = create();
    Call *move = start_hanging_move(game);
    assert_int_equal(stored_version(game), 0);
    assert_int_equal(move->answers, 0);
}

TEST(a_failed_commit_fails_its_changes_but_not_the_refusals_beside_them) {
    Record game = create();
    Record other = create();
    Call *first = start_hanging_move(game);
    Call *move = start_move(game);
    Call *refusal = start(STORE_PLAY, other, 'R');
    fake.writes_fail = true;
    fake.writes_hang = false;
    result(first, OUTCOME_UNAVAILABLE);
    result(move, OUTCOME_UNAVAILABLE);
    result(refusal, OUTCOME_ILLEGAL_STATE);
    assert_int_equal(stored_version(game), 0);
}

TEST(at_its_deadline_a_change_is_answered_and_one_still_queued_is_dropped) {
    Record game = create();
    Record queued_game = create();
    Call *hanging = start_hanging_move(game);
    Call *queued = start_move(queued_game);
    fake_advance(2900 * MILLISECOND);
    Call *later = start_create();
    await(store->failing); // So the watchdog has seen this time.
    assert_int_equal(hanging->answers + queued->answers, 0);
    fake_advance(200 * MILLISECOND);
    result(hanging, OUTCOME_UNAVAILABLE);
    result(queued, OUTCOME_UNAVAILABLE);

    fake.writes_hang = false;
    result(later, OUTCOME_CHANGED);
    assert_int_equal(stored_version(queued_game), 0);
    // The change that hung has landed after all, and its resend does not double it.
    assert_int_equal(result(start_move(game), OUTCOME_UNCHANGED).version, 1);
    assert_int_equal(hanging->answers, 1);
}

TEST(a_read_has_a_deadline_too) {
    Record game = create();
    fake.reads_hang = true;
    Call *read = start_read(game);
    await(fake.hanging == 1);
    fake_advance(3100 * MILLISECOND);
    result(read, OUTCOME_UNAVAILABLE);
    result(start_move(game), OUTCOME_CHANGED);
}

TEST(a_contended_change_is_retried_and_holds_up_no_other) {
    static Record locked;
    locked = create();
    fake.locked_game = &locked;
    Call *move = start_move(locked);
    await(fake.conflicts >= 3);
    result(start_move(create()), OUTCOME_CHANGED);
    assert_int_equal(move->answers, 0);
    fake.locked_game = NULL;
    assert_int_equal(result(move, OUTCOME_CHANGED).version, 1);
}

TEST(a_retry_is_decided_again_against_what_won_the_race) {
    static Record locked;
    locked = create();
    fake.locked_game = &locked;
    Call *move = start_move(locked);
    await(fake.conflicts >= 1);
    Record winner = locked;
    record_play(&winner, (Turn){.action = 'D', .version = 0});
    fake_change_elsewhere(&winner);
    assert_int_equal(result(move, OUTCOME_STALE_VERSION).game.status, BRIDGE_FELL);
}

TEST(a_row_that_stays_locked_fails_at_its_deadline_and_the_store_stays_healthy) {
    static Record locked;
    locked = create();
    fake.locked_game = &locked;
    Call *move = start_move(locked);
    // The steps are short, and each sees a batch end, so that no batch counts as slow.
    for (int step = 0; step < 4 && move->answers == 0; step++) {
        create();
        fake_advance(SECOND);
    }
    result(move, OUTCOME_UNAVAILABLE);
    assert_false(store->failing);
    assert_int_equal(store->failures, 0);
}

TEST(a_delete_makes_room_only_once_it_is_committed) {
    static Record locked;
    for (int games = 0; games < MAX_GAMES; games++)
        locked = create();
    fake.locked_game = &locked;
    fake.writes_hang = true;
    Call *delete = start(STORE_DELETE, locked, 0);
    await(fake.hanging == 1);
    Call *first = start_create();
    fake.writes_hang = false;
    result(first, OUTCOME_FULL);
    for (int tries = 0; tries < 20; tries++)
        result(start_create(), OUTCOME_FULL);
    fake.locked_game = NULL;
    result(delete, OUTCOME_CHANGED);
    create();
}

TEST(a_failed_read_is_counted_and_leaves_the_store_ready) {
    Record game = create();
    fake.reads_fail = true;
    result(start_read(game), OUTCOME_UNAVAILABLE);
    assert_false(store->failing);
    assert_int_equal(store->failures, 1);
}

TEST(a_failing_store_recovers_only_by_a_real_write) {
    Record game = create();
    fake.writes_fail = true;
    result(start_move(game), OUTCOME_UNAVAILABLE);
    assert_true(store->failing);
    stored_version(game);
    sweep();
    assert_true(store->failing);
    assert_int_equal(store->failures, 2);

    fake.writes_fail = false;
    result(start(STORE_DELETE, game, 0), OUTCOME_CHANGED);
    assert_true(store->failing);
    sweep();
    assert_false(store->failing);
    sweep();
    assert_int_equal(fake.probes, 2);
}

TEST(a_slow_write_is_no_sign_of_health) {
    Call *slow = start_hanging_move(create());
    fake_advance(2100 * MILLISECOND);
    await(store->failing);
    fake.writes_hang = false;
    result(slow, OUTCOME_CHANGED);
    assert_true(store->failing);
    create();
    assert_false(store->failing);
}

TEST(a_read_during_the_commit_of_a_last_moment_move_is_no_404) {
    Record game = create();
    now += TTL - 1;
    Call *move = start_hanging_move(game);
    now += 1;
    Call *read = start_read(game);
    await(fake.reads == 1);
    fake.writes_hang = false;
    result(move, OUTCOME_CHANGED);
    assert_int_equal(result(read, OUTCOME_UNCHANGED).version, 1);
}

TEST(an_expired_game_gets_its_404_only_once_its_delete_is_committed) {
    Record game = create();
    now += TTL;
    fake.writes_fail = true;
    result(start_read(game), OUTCOME_UNAVAILABLE);
    fake.writes_fail = false;
    result(start_read(game), OUTCOME_NOT_FOUND);
    assert_int_equal(store->count(store, now), 0);
}

TEST(a_change_here_wakes_all_its_watchers_with_one_read) {
    fake.polls_find_nothing = true;
    Record game = create();
    Call *watchers[] = {start_waiting(game), start_waiting(game), start_waiting(game)};
    int reads = fake.reads;
    result(start_move(game), OUTCOME_CHANGED);
    EACH(watcher, watchers)
        assert_int_equal(result(*watcher, OUTCOME_UNCHANGED).version, 1);
    assert_in_range(fake.reads - reads, 1, 2); // The timer may have asked for one as well.
}

TEST(a_change_elsewhere_is_found_by_the_poll) {
    Record game = create();
    Call *watcher = start_waiting(game);
    record_play(&game, (Turn){.action = 'U', .version = 0});
    fake_change_elsewhere(&game);
    assert_int_equal(result(watcher, OUTCOME_UNCHANGED).version, 1);
}

TEST(a_change_during_a_watchers_read_is_not_missed_and_no_older_state_is_shown) {
    fake.polls_find_nothing = true;
    Record game = create();
    fake.reads_hang = true;
    Call *early = start(STORE_WATCH, game, 0);
    await(fake.hanging == 1);
    Record moved = result(start_move(game), OUTCOME_CHANGED);
    Call *late = start(STORE_WATCH, moved, 0);
    fake.reads_hang = false;
    assert_int_equal(result(early, OUTCOME_UNCHANGED).version, 1);
    result(start_move(moved), OUTCOME_CHANGED);
    assert_int_equal(result(late, OUTCOME_UNCHANGED).version, 2);
}

TEST(a_failed_commit_wakes_no_watcher_and_a_delete_does) {
    Record game = create();
    Call *watcher = start_waiting(game);
    fake.writes_fail = true;
    result(start_move(game), OUTCOME_UNAVAILABLE);
    fake.writes_fail = false;
    result(start(STORE_DELETE, game, 0), OUTCOME_CHANGED);
    result(watcher, OUTCOME_NOT_FOUND);
}

TEST(a_wait_ends_after_25_seconds_and_no_sooner) {
    Record game = create();
    Call *first = start_waiting(game);
    fake_advance(SECOND);
    Call *second = start_waiting(game);
    fake_advance(24 * SECOND);
    assert_int_equal(result(first, OUTCOME_UNCHANGED).version, 0);
    assert_int_equal(second->answers, 0);
}

TEST(a_watcher_is_answered_within_30_seconds_while_every_call_hangs) {
    Call *watcher = start_waiting(create());
    fake.polls_hang = true;
    await(fake.hanging == 1);
    fake.reads_hang = true;
    fake_advance(25 * SECOND);
    await(fake.hanging == 2);
    fake_advance(3100 * MILLISECOND);
    result(watcher, OUTCOME_UNAVAILABLE);
}

TEST(a_dismissal_answers_watchers_and_lets_no_later_one_wait) {
    Record game = create();
    Call *watcher = start_waiting(game);
    result(start(STORE_DISMISS_WATCHERS, game, 0), OUTCOME_UNCHANGED);
    result(watcher, OUTCOME_UNCHANGED);
    result(start(STORE_WATCH, game, 0), OUTCOME_UNCHANGED);
}

#define FAULT_TEST(name) cmocka_unit_test_setup_teardown(name, open_store, close_store)

int main(void) {
    const struct CMUnitTest tests[] = {
        FAULT_TEST(changes_that_gather_share_one_commit),
        FAULT_TEST(nobody_sees_a_change_before_its_commit_and_reads_go_on),
        FAULT_TEST(a_failed_commit_fails_its_changes_but_not_the_refusals_beside_them),
        FAULT_TEST(at_its_deadline_a_change_is_answered_and_one_still_queued_is_dropped),
        FAULT_TEST(a_read_has_a_deadline_too),
        FAULT_TEST(a_contended_change_is_retried_and_holds_up_no_other),
        FAULT_TEST(a_retry_is_decided_again_against_what_won_the_race),
        FAULT_TEST(a_row_that_stays_locked_fails_at_its_deadline_and_the_store_stays_healthy),
        FAULT_TEST(a_failing_store_recovers_only_by_a_real_write),
        FAULT_TEST(a_slow_write_is_no_sign_of_health),
        FAULT_TEST(a_read_during_the_commit_of_a_last_moment_move_is_no_404),
        FAULT_TEST(an_expired_game_gets_its_404_only_once_its_delete_is_committed),
        FAULT_TEST(a_change_here_wakes_all_its_watchers_with_one_read),
        FAULT_TEST(a_change_elsewhere_is_found_by_the_poll),
        FAULT_TEST(a_change_during_a_watchers_read_is_not_missed_and_no_older_state_is_shown),
        FAULT_TEST(a_failed_commit_wakes_no_watcher_and_a_delete_does),
        FAULT_TEST(a_wait_ends_after_25_seconds_and_no_sooner),
        FAULT_TEST(a_watcher_is_answered_within_30_seconds_while_every_call_hangs),
        FAULT_TEST(a_dismissal_answers_watchers_and_lets_no_later_one_wait),
        FAULT_TEST(a_delete_makes_room_only_once_it_is_committed),
        FAULT_TEST(a_failed_read_is_counted_and_leaves_the_store_ready),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
