#include "../../src/store/table.h"
#include "test.h"

enum { CAPACITY = 200 };

// Only three hashes, so that chains are long.
static Record game(int number, int64_t expires_at) {
    return (Record){.id = {number % 3, [15] = number}, .expires_at = expires_at};
}

static const Slot *find(const Table *table, int number) {
    Record record = game(number, 0);
    return table_find(table, record.id);
}

static void check(const Table *table, const int64_t *expiries, int64_t now) {
    size_t held = 0;
    size_t expired = 0;
    int64_t earliest = INT64_MAX;
    for (int number = 0; number < CAPACITY; number++) {
        const Slot *slot = find(table, number);
        assert_int_equal(slot ? slot->record.expires_at : 0, expiries[number]);
        if (!slot)
            continue;
        assert_int_equal(slot->serial, number);
        held++;
        expired += expiries[number] <= now;
        earliest = expiries[number] < earliest ? expiries[number] : earliest;
    }
    assert_int_equal(table->count, held);
    assert_int_equal(held ? table->slots[table->heap[1]].record.expires_at : INT64_MAX, earliest);
    assert_int_equal(table_expired(table, now, NULL, SIZE_MAX), expired);
    assert_int_equal(table_live(table, now), held - expired);
    const Slot *found[5];
    size_t listed = table_expired(table, now, found, 5);
    assert_int_equal(listed, expired < 5 ? expired : 5);
    while (listed-- > 0)
        assert_true(found[listed]->record.expires_at <= now);
}

TEST(it_agrees_with_a_plain_array_through_random_changes) {
    Table table;
    int64_t expiries[CAPACITY] = {0};
    assert_true(table_init(&table, CAPACITY));
    for (int step = 0; step < 6000; step++) {
        int number = (int)random_below(CAPACITY);
        bool draining = step / 1500 % 2;
        expiries[number] = (random_below(20) == 0) != draining ? 0 : 1 + random_below(50);
        Record record = game(number, expiries[number]);
        if (expiries[number])
            table_put(&table, &record, number);
        else
            table_remove(&table, record.id);
        check(&table, expiries, random_below(52));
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
        cmocka_unit_test(it_agrees_with_a_plain_array_through_random_changes),
        cmocka_unit_test(after_a_mass_expiry_the_live_games_are_estimated),
        cmocka_unit_test(a_table_of_one_reuses_its_slot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
