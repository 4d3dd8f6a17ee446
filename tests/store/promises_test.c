// The promises of store.h, for whichever store $TEST_STORE names.
#include "test.h"

#include "common/clock.h"
#include "common/text.h"
#include "store/store.h"

#include <semaphore.h>

enum { TTL = 100, MAX_GAMES = 50 };

static Store *store;
static int64_t now;
static sem_t completions;

static int open_store(void **state) {
    now = clock_now();
    sem_init(&completions, 0, 0);
    store = store_open(&(StoreConfig){empty_store(), TTL, MAX_GAMES});
    return store ? 0 : -1;
}

static int close_store(void **state) {
    if (store)
        store->close(store);
    bool has_completion_too_many = sem_trywait(&completions) == 0;
    return has_completion_too_many ? -1 : 0;
}

static void on_done(StoreOp *op) {
    sem_post(&completions);
}

// Returns how many are pending.
static int submit_all(StoreOp *ops, int count) {
    int pending = 0;
    for (int i = 0; i < count; i++) {
        ops[i].now = now;
        ops[i].done = on_done;
        StoreProgress progress = store_submit(store, &ops[i]);
        if (progress == STORE_PENDING)
            pending++;
    }
    return pending;
}

// Runs them all at once, and returns how many made a change.
static int together(StoreOp *ops, int count) {
    int pending = submit_all(ops, count);
    for (int i = 0; i < pending; i++)
        sem_wait(&completions);
    int changed = 0;
    for (int i = 0; i < count; i++) {
        if (ops[i].outcome == OUTCOME_CHANGED)
            changed++;
    }
    return changed;
}

static StoreOp perform(StoreOp op) {
    together(&op, 1);
    return op;
}

static StoreOp creation(const char *sides) {
    Bridge bridge;
    assert_int_equal(bridge_parse(&bridge, sides), BRIDGE_OK);
    return (StoreOp){.verb = STORE_CREATE, .record = record_preset(bridge)};
}

static StoreOp on(Record game, StoreVerb verb, char action, int32_t version) {
    StoreOp op = {.verb = verb, .turn = {action, version}};
    memcpy(op.record.id, game.id, ID_SIZE);
    return op;
}

static Record create(const char *sides) {
    StoreOp op = perform(creation(sides));
    assert_int_equal(op.outcome, OUTCOME_CHANGED);
    return op.record;
}

static StoreOp read_game(Record game) {
    return perform(on(game, STORE_READ, 0, 0));
}

static Outcome play(Record game, char action, int32_t version) {
    return perform(on(game, STORE_PLAY, action, version)).outcome;
}

static int create_together(int count) {
    StoreOp *ops = keep(calloc(count, sizeof *ops));
    for (int i = 0; i < count; i++)
        ops[i] = creation("UUU");
    return together(ops, count);
}

TEST(a_game_comes_back_whole) {
    Record game = create("UDDU");
    play(game, 'D', 0);
    play(game, 'R', 1);
    play(game, 'U', 2);
    StoreOp op = read_game(game);
    assert_int_equal(op.outcome, OUTCOME_UNCHANGED);
    assert_memory_equal(op.record.salt, game.salt, SALT_SIZE);
    assert_memory_equal(op.record.commitment, game.commitment, COMMITMENT_SIZE);
    assert_memory_equal(&op.record.game.bridge, &game.game.bridge, sizeof(Bridge));
    assert_int_equal(op.record.game.attempts, 2);
    assert_int_equal(op.record.game.stepped, 1);
    assert_int_equal(op.record.version, 3);
    assert_int_equal(op.record.expires_at, now + TTL);
    assert_true(op.record.preset);
}

static void assert_same_record(const Record *found, const Record *expected) {
    assert_memory_equal(found->id, expected->id, ID_SIZE);
    assert_memory_equal(found->salt, expected->salt, SALT_SIZE);
    assert_memory_equal(found->commitment, expected->commitment, COMMITMENT_SIZE);
    assert_int_equal(found->expires_at, expected->expires_at);
    assert_memory_equal(&found->game.bridge, &expected->game.bridge, sizeof(Bridge));
    assert_int_equal(found->game.attempts, expected->game.attempts);
    assert_int_equal(found->game.stepped, expected->game.stepped);
    assert_int_equal(found->game.status, expected->game.status);
    assert_int_equal(found->version, expected->version);
    assert_int_equal(found->preset, expected->preset);
    assert_int_equal(found->seeded, expected->seeded);
    assert_int_equal(found->fall_count, expected->fall_count);
    assert_memory_equal(found->falls, expected->falls, expected->fall_count);
}

// The file is read only at the start, so a store that lasts is opened again.
static void assert_stored(const Record *expected, int count) {
    StoreConfig config = store->config;
    if (store_kind(config.location) != STORE_MEMORY) {
        store->close(store);
        store = store_open(&config);
        assert_non_null(store);
    }
    for (int i = 0; i < count; i++) {
        StoreOp op = read_game(expected[i]);
        assert_same_record(&op.record, &expected[i]);
    }
}

// The members are given by position on purpose. A new one then draws a warning, which fails CI,
// until it is set here. Compare it above as well.
static Record with_every_member_set(uint8_t number) {
    Record record = {{number, 2, 3, [15] = 255},
                     {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
                     {0},
                     now + TTL,
                     {{.sides = 1, .size = 3}, 3, 2, BRIDGE_FELL},
                     8,
                     true,
                     true,
                     3,
                     {3, 1, 2}};
    const char *commitment = "aee8dba4430c2ec1649fa686a1f799a0cedf9d163d2ca8b29c9e60a2c7a896bd";
    assert_true(text_to_bytes(record.commitment, COMMITMENT_SIZE, commitment, strlen(commitment)));
    return record;
}

static void assert_round_trip(int count) {
    Record records[MAX_GAMES];
    StoreOp ops[MAX_GAMES];
    for (int i = 0; i < count; i++) {
        records[i] = with_every_member_set(i);
        ops[i] = (StoreOp){.verb = STORE_CREATE, .record = records[i]};
    }
    assert_int_equal(together(ops, count), count);
    assert_stored(records, count);

    for (const char *action = "RDQ"; *action; action++) {
        now += 5;
        for (int i = 0; i < count; i++) {
            ops[i] = on(records[i], STORE_PLAY, *action, ANY_VERSION);
            record_play(&records[i], ops[i].turn);
            records[i].expires_at = now + TTL;
        }
        assert_int_equal(together(ops, count), count);
        assert_stored(records, count);
    }
}

TEST(a_record_with_every_member_set_survives_an_insert_and_an_update) {
    assert_round_trip(1);
}

// PostgreSQL updates several games with another statement than it does one.
TEST(many_such_records_survive_being_written_together) {
    assert_round_trip(MAX_GAMES);
}

TEST(a_refusal_shows_the_game_and_changes_nothing) {
    Record game = create("UUU");
    assert_int_equal(play(game, 'U', 0), OUTCOME_CHANGED);
    now += 10;
    assert_int_equal(play(game, 'U', 0), OUTCOME_UNCHANGED);
    assert_int_equal(play(game, 'R', 1), OUTCOME_ILLEGAL_STATE);
    StoreOp stale = perform(on(game, STORE_PLAY, 'D', 0));
    assert_int_equal(stale.outcome, OUTCOME_STALE_VERSION);
    assert_int_equal(stale.record.version, 1);
    assert_int_equal(read_game(game).record.expires_at, game.expires_at);
}

TEST(a_deleted_game_is_gone_once) {
    Record game = create("UUU");
    StoreOp deletes[] = {on(game, STORE_DELETE, 0, 0), on(game, STORE_DELETE, 0, 0)};
    assert_int_equal(together(deletes, 2), 1);
    assert_int_equal(read_game(game).outcome, OUTCOME_NOT_FOUND);
    assert_int_equal(play(game, 'U', 0), OUTCOME_NOT_FOUND);
    assert_int_equal(store->count(store, now), 0);
}

TEST(a_game_expires_a_ttl_after_its_last_change) {
    Record game = create("UUU");
    now += TTL - 1;
    assert_int_equal(play(game, 'U', 0), OUTCOME_CHANGED);
    now += TTL - 1;
    assert_int_equal(read_game(game).outcome, OUTCOME_UNCHANGED);
    now += 1;
    assert_int_equal(read_game(game).outcome, OUTCOME_NOT_FOUND);
    assert_int_equal(play(game, 'U', 1), OUTCOME_NOT_FOUND);
    assert_int_equal(perform(on(game, STORE_DELETE, 0, 0)).outcome, OUTCOME_NOT_FOUND);
}

TEST(a_game_found_expired_does_not_return_for_a_move_made_just_before) {
    Record game = create("UUU");
    now += TTL;
    assert_int_equal(read_game(game).outcome, OUTCOME_NOT_FOUND);
    now -= 1;
    assert_int_equal(play(game, 'U', 0), OUTCOME_NOT_FOUND);
}

TEST(a_sweep_removes_the_expired_and_no_others) {
    Record old = create("UUU");
    Record played = create("UUU");
    now += 1;
    play(played, 'U', 0);
    now += TTL - 1;
    assert_int_equal(perform((StoreOp){.verb = STORE_SWEEP}).outcome, OUTCOME_CHANGED);
    assert_int_equal(perform((StoreOp){.verb = STORE_SWEEP}).outcome, OUTCOME_UNCHANGED);
    assert_int_equal(store->count(store, now), 1);
    now -= TTL; // when it had not expired: it is gone, not hidden
    assert_int_equal(read_game(old).outcome, OUTCOME_NOT_FOUND);
    assert_int_equal(read_game(played).outcome, OUTCOME_UNCHANGED);
}

TEST(a_full_store_evicts_nothing_and_a_delete_makes_room) {
    Record game = create("UUU");
    now += 1; // a store that counts its games is then due to, with creates in flight
    assert_int_equal(create_together(MAX_GAMES + 20), MAX_GAMES - 1);
    assert_int_equal(perform(creation("UUU")).outcome, OUTCOME_FULL);
    assert_int_equal(play(game, 'U', 0), OUTCOME_CHANGED);
    perform(on(game, STORE_DELETE, 0, 0));
    assert_int_equal(create_together(2), 1);
}

TEST(expired_games_make_room_without_a_sweep) {
    assert_int_equal(create_together(MAX_GAMES), MAX_GAMES);
    now += TTL;
    create("UUU");
    assert_int_equal(create_together(MAX_GAMES + 1), MAX_GAMES - 1);
}

TEST(a_burst_takes_the_room_of_more_expired_games_than_one_sweep_removes) {
    enum { GAMES = 2000 };
    store->close(store);
    store = store_open(&(StoreConfig){empty_store(), TTL, GAMES});
    assert_int_equal(create_together(GAMES), GAMES);
    now += TTL;
    assert_int_equal(create_together(GAMES + 1), GAMES);
}

TEST(a_versioned_move_sent_many_times_at_once_applies_once) {
    Record game = create("UUU");
    StoreOp ops[32];
    EACH(op, ops)
        *op = on(game, STORE_PLAY, 'U', 0);
    assert_int_equal(together(ops, 32), 1);
    EACH(op, ops)
        assert_int_equal(op->record.version, 1);
}

TEST(unversioned_moves_at_once_apply_one_after_another) {
    Record game = create(repeated("U", 20));
    StoreOp ops[20];
    EACH(op, ops)
        *op = on(game, STORE_PLAY, 'U', ANY_VERSION);
    assert_int_equal(together(ops, 20), 20);
    bool seen[21] = {false};
    EACH(op, ops) {
        assert_in_range(op->record.version, 1, 20);
        assert_false(seen[op->record.version]);
        seen[op->record.version] = true;
    }
}

TEST(closing_completes_what_is_pending) {
    StoreOp ops[MAX_GAMES];
    EACH(op, ops)
        *op = creation("UUU");
    int pending = submit_all(ops, MAX_GAMES);
    store->close(store);
    store = NULL;
    for (int i = 0; i < pending; i++)
        assert_int_equal(sem_trywait(&completions), 0);
    EACH(op, ops)
        assert_int_equal(op->outcome, OUTCOME_CHANGED);
}

#define STORE_TEST(name) cmocka_unit_test_setup_teardown(name, open_store, close_store)

int main(void) {
    const struct CMUnitTest tests[] = {
        STORE_TEST(a_game_comes_back_whole),
        STORE_TEST(a_refusal_shows_the_game_and_changes_nothing),
        STORE_TEST(a_deleted_game_is_gone_once),
        STORE_TEST(a_game_expires_a_ttl_after_its_last_change),
        STORE_TEST(a_game_found_expired_does_not_return_for_a_move_made_just_before),
        STORE_TEST(a_sweep_removes_the_expired_and_no_others),
        STORE_TEST(a_full_store_evicts_nothing_and_a_delete_makes_room),
        STORE_TEST(expired_games_make_room_without_a_sweep),
        STORE_TEST(a_versioned_move_sent_many_times_at_once_applies_once),
        STORE_TEST(unversioned_moves_at_once_apply_one_after_another),
        STORE_TEST(closing_completes_what_is_pending),
        STORE_TEST(a_record_with_every_member_set_survives_an_insert_and_an_update),
        STORE_TEST(many_such_records_survive_being_written_together),
        STORE_TEST(a_burst_takes_the_room_of_more_expired_games_than_one_sweep_removes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
