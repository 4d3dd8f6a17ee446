#include "../../src/store/table.h"
#include "test.h"

enum { CAPACITY = 200 };

// The ids have only three hashes among them, so that chains are long.
static Record game(int number, int64_t expires_at) {
    return (Record){.id = {number % 3, [15] = number}, .expires_at = expires_at};
}

static const Slot *find(const Table *table, int number) {
    Record record = game(number, 0);
    return table_find(table, record.id);
}

// An expiry of ABSENT stands for a game that is not in the table.
enum { ABSENT = 0 };

static void check_listing(const Table *table, int64_t now, size_t expired) {
    enum { ROOM = 5 };
    const Slot *found[ROOM];
    size_t listed = table_expired(table, now, found, ROOM);
    assert_int_equal(listed, expired < ROOM ? expired : ROOM);
    for (size_t i = 0; i < listed; i++)
        assert_true(found[i]->record.expires_at <= now);
}

static void check(const Table *table, const int64_t *expiries, int64_t now) {
    size_t held = 0;
    size_t expired = 0;
    int64_t earliest = INT64_MAX;
    for (int number = 0; number < CAPACITY; number++) {
        const Slot *slot = find(table, number);
        if (expiries[number] == ABSENT) {
            assert_null(slot);
            continue;
        }
        assert_non_null(slot);
        assert_int_equal(slot->record.expires_at, expiries[number]);
        assert_int_equal(slot->serial, number);
        held++;
        if (expiries[number] <= now)
            expired++;
        if (expiries[number] < earliest)
            earliest = expiries[number];
    }
    assert_int_equal(table->count, held);
    if (held > 0) {
        const Slot *top_of_heap = &table->slots[table->heap[1]];
        assert_int_equal(top_of_heap->record.expires_at, earliest);
    }
    assert_int_equal(table_expired(table, now, NULL, SIZE_MAX), expired);
    assert_int_equal(table_live(table, now), held - expired);
    check_listing(table, now, expired);
}

static void change_at_random(Table *table, int64_t *expiries, unsigned percent_of_removals) {
    for (int step = 0; step < 1500; step++) {
        int number = (int)random_below(CAPACITY);
        Record record = game(number, 1 + random_below(50));
        if (random_below(100) < percent_of_removals) {
            table_remove(table, record.id);
            expiries[number] = ABSENT;
        } else {
            table_put(table, &record, number);
            expiries[number] = record.expires_at;
        }
        check(table, expiries, random_below(52));
    }
}

TEST(it_agrees_with_a_plain_array_as_it_fills_and_drains) {
    Table table;
    int64_t expiries[CAPACITY] = {ABSENT};
    assert_true(table_init(&table, CAPACITY));
    for (int round = 0; round < 2; round++) {
        change_at_random(&table, expiries, 5);
        change_at_random(&table, expiries, 95);
    }
    table_destroy(&table);
}

TEST(a_table_of_one_reuses_its_slot) {
    Table table;
    assert_true(table_init(&table, 1));
    for (int number = 0; number < 3; number++) {
        Record record = game(number, 1);
        table_put(&table, &record, number);
        assert_ptr_equal(find(&table, number), &table.slots[1]);
        table_remove(&table, record.id);
        assert_null(find(&table, number));
        assert_int_equal(table.count, 0);
    }
    table_destroy(&table);
}

// The sample is what bounds the work, so a large count must be near, and need not be exact.
TEST(after_a_mass_expiry_the_live_games_are_estimated) {
    enum { GAMES = 100000 };
    Table table;
    assert_true(table_init(&table, GAMES));
    for (int number = 0; number < GAMES; number++) {
        Record record = {.expires_at = 1 + number * 7919LL % GAMES};
        memcpy(record.id, &number, sizeof number);
        table_put(&table, &record, 0);
    }
    assert_int_equal(table_live(&table, 4000), GAMES - 4000);
    assert_in_range(table_live(&table, 70001), 27000, 33000);
    assert_int_not_equal(table_live(&table, 70001), GAMES - 70001);
    assert_int_equal(table_live(&table, GAMES), 0);
    table_destroy(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_a_plain_array_as_it_fills_and_drains),
        cmocka_unit_test(after_a_mass_expiry_the_live_games_are_estimated),
        cmocka_unit_test(a_table_of_one_reuses_its_slot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
