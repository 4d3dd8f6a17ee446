#include "../../src/store/postgres/tally.h"
#include "test.h"

#define EMPTY ((Tally){.lock = PTHREAD_MUTEX_INITIALIZER})

TEST(a_count_that_misses_creates_in_flight_makes_no_room) {
    Tally tally = EMPTY;
    int64_t added = tally.added;
    tally_committed(&tally, tally.counts, 2, 0, 0);
    tally_counted(&tally, added, 0, 0);
    assert_int_equal(tally.held, 2);
    tally_counted(&tally, tally.added, 1, 0);
    assert_int_equal(tally.held, 1);
}

TEST(a_delete_that_a_count_has_seen_is_not_subtracted_again) {
    Tally tally = EMPTY;
    int64_t counts = tally.counts;
    tally_counted(&tally, tally.added, 5, 3);
    tally_committed(&tally, counts, 0, 1, 1);
    assert_int_equal(tally.held, 5);
    tally_committed(&tally, tally.counts, 0, 2, 1);
    assert_int_equal(tally.held, 3);
    assert_int_equal(tally.expired, 2);
}

TEST(deleting_another_servers_game_never_goes_below_zero) {
    Tally tally = EMPTY;
    tally_committed(&tally, tally.counts, 0, 1, 1);
    assert_int_equal(tally.held, 0);
    assert_int_equal(tally.expired, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_count_that_misses_creates_in_flight_makes_no_room),
        cmocka_unit_test(a_delete_that_a_count_has_seen_is_not_subtracted_again),
        cmocka_unit_test(deleting_another_servers_game_never_goes_below_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
