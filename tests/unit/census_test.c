#include "../../src/store/postgres/census.h"
#include "test.h"

enum { NOW = 1000 };

// Counts if that is due, and returns whether it was.
static bool count(Census *census, int64_t now, int64_t games) {
    int64_t ticket;
    bool due = census_begin_count(census, now, &ticket);
    if (due)
        census_end_count(census, ticket, games);
    return due;
}

TEST(a_count_that_misses_creates_in_flight_makes_no_room) {
    Census census = CENSUS_OF(2);
    int64_t ticket;
    assert_true(census_begin_create(&census));
    assert_true(census_begin_count(&census, NOW, &ticket));
    assert_true(census_begin_create(&census));
    census_end_create(&census);
    census_end_count(&census, ticket, 0);
    assert_int_equal(census_games(&census), 2);
    assert_false(census_begin_create(&census));
}

TEST(a_delete_that_a_count_has_seen_is_not_subtracted_again) {
    Census census = CENSUS_OF(9);
    int64_t ticket = census_begin_delete(&census);
    count(&census, NOW, 5);
    census_end_delete(&census, ticket);
    assert_int_equal(census_games(&census), 5);
    census_end_delete(&census, census_begin_delete(&census));
    assert_int_equal(census_games(&census), 4);
}

TEST(deleting_another_servers_game_never_goes_below_zero) {
    Census census = CENSUS_OF(9);
    census_end_delete(&census, census_begin_delete(&census));
    assert_int_equal(census_games(&census), 0);
}

TEST(a_count_is_due_every_ten_seconds_or_every_second_when_full_and_settled) {
    Census census = CENSUS_OF(2);
    assert_true(count(&census, NOW, 0));
    assert_false(count(&census, NOW + 9, 1));
    assert_true(count(&census, NOW + 10, 1));
    assert_true(census_begin_create(&census));
    assert_false(count(&census, NOW + 11, 2));
    census_end_create(&census);
    assert_false(count(&census, NOW + 10, 2));
    assert_true(count(&census, NOW + 11, 1));
    assert_true(census_begin_create(&census));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_count_that_misses_creates_in_flight_makes_no_room),
        cmocka_unit_test(a_delete_that_a_count_has_seen_is_not_subtracted_again),
        cmocka_unit_test(deleting_another_servers_game_never_goes_below_zero),
        cmocka_unit_test(a_count_is_due_every_ten_seconds_or_every_second_when_full_and_settled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
