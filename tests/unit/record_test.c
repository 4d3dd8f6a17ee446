#include "../../src/store/falls.h"
#include "test.h"

#include "common/text.h"
#include "store/record.h"

static bool restores(RecordColumns columns) {
    return record_restore(&(Record){0}, &columns);
}

static RecordColumns new_game_columns(void) {
    return (RecordColumns){
        .bridge = "UDD", .status = "playing", .falls = "", .attempts = 1, .expires_at = 1};
}

TEST(the_commitment_is_the_sha256_of_salt_colon_bridge) {
    Record record = {.salt = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
    char hex[2 * COMMITMENT_SIZE + 1];
    RecordColumns columns = new_game_columns();
    assert_true(record_restore(&record, &columns));
    assert_string_equal(text_from_bytes(hex, record.commitment, COMMITMENT_SIZE),
                        "aee8dba4430c2ec1649fa686a1f799a0cedf9d163d2ca8b29c9e60a2c7a896bd");
}

static void count_upper_sides(Bridge bridge, int counts[static BRIDGE_MAX_SIZE]) {
    for (int tile = 0; tile < bridge.size; tile++) {
        if (bridge_side(bridge, tile) == 'U')
            counts[tile]++;
    }
}

// 4,000 fair draws stray 300 from 2,000 less than once in 10^19 runs.
TEST(every_tile_is_drawn_fairly_and_apart_from_the_id_and_salt) {
    int upper[BRIDGE_MAX_SIZE] = {0};
    int like_the_id = 0;
    for (int game = 0; game < 4000; game++) {
        Record record = record_random(BRIDGE_MAX_SIZE);
        assert_memory_not_equal(record.id, record.salt, ID_SIZE);
        if (record.game.bridge.sides % 2 == record.id[0] % 2)
            like_the_id++;
        count_upper_sides(record.game.bridge, upper);
    }
    assert_in_range(like_the_id, 1700, 2300);
    EACH(count, upper)
        assert_in_range(*count, 1700, 2300);
}

// The values come from another implementation of BLAKE2b, by the steps in src/store/README.md. They
// must never change, or links that have been shared would lead to other bridges.
TEST(a_seeds_bridge_is_pinned) {
    uint8_t secret[SECRET_SIZE];
    char written[2 * SALT_SIZE + 1];
    for (int i = 0; i < SECRET_SIZE; i++)
        secret[i] = i;
    Record record = record_seeded(20, "2027-01-01", secret);
    assert_string_equal(text_from_bytes(written, record.salt, SALT_SIZE),
                        "94761901bf152b9236d214f886a41ff7");
    bridge_format(record.game.bridge, written);
    assert_string_equal(written, "UUDUUDUDUUDDDDUUDUDU");
}

TEST(over_many_seeds_each_tile_is_even_and_a_shorter_bridge_tells_nothing) {
    const uint8_t secret[SECRET_SIZE] = {7};
    int upper[BRIDGE_MAX_SIZE] = {0};
    int alike[BRIDGE_MAX_SIZE - 1] = {0};
    for (int seed = 0; seed < 4000; seed++) {
        Bridge bridge = record_seeded(20, text("%d", seed), secret).game.bridge;
        Bridge shorter = record_seeded(19, text("%d", seed), secret).game.bridge;
        count_upper_sides(bridge, upper);
        for (int tile = 0; tile < shorter.size; tile++) {
            if (bridge_side(bridge, tile) == bridge_side(shorter, tile))
                alike[tile]++;
        }
    }
    EACH(count, upper)
        assert_in_range(*count, 1850, 2150);
    EACH(count, alike)
        assert_in_range(*count, 1850, 2150);
}

static Record fallen_on_last_tile(uint32_t attempts) {
    BridgeGame game = {
        .bridge = {.size = 20}, .attempts = attempts, .stepped = 20, .status = BRIDGE_FELL};
    return (Record){.game = game};
}

TEST(stored_falls_come_back_if_the_game_can_have_had_them) {
    enum { HAS_A_GAP = -1 };
    const char *most = text("20%s", repeated(",20", 23));
    const struct {
        const char *falls;
        uint32_t attempts;
        int listed;
    } rows[] = {
        {"3,20", 2, 2}, {most, 24, 24}, {most, 99, 24}, {"3", 2, HAS_A_GAP}, {"", 2, HAS_A_GAP},
    };
    EACH(row, rows) {
        Record record = fallen_on_last_tile(row->attempts);
        assert_true(falls_parse(&record, text("%s", row->falls)));
        uint8_t tiles[FALLS_LIMIT];
        assert_int_equal(record_falls(&record, tiles), row->listed);
        char written[FALLS_TEXT_SIZE];
        falls_format(&record, written);
        assert_string_equal(written, row->falls);
    }
}

TEST(falls_that_the_game_cannot_have_had_are_refused) {
    const char *one_too_many = text("20%s", repeated(",20", 24));
    const struct {
        const char *falls;
        uint32_t attempts;
    } rows[] = {
        {"3,4", 2}, {"3,20,1", 2}, {"0,20", 2}, {"21,20", 2}, {"3,", 2}, {one_too_many, 99},
    };
    EACH(row, rows) {
        Record record = fallen_on_last_tile(row->attempts);
        assert_false(falls_parse(&record, text("%s", row->falls)));
    }
}

TEST(the_version_never_wraps_round) {
    Record record = record_random(3);
    record.version = INT32_MAX;
    assert_int_equal(record_play(&record, (Turn){'U', ANY_VERSION}), OUTCOME_ILLEGAL_STATE);
    assert_int_equal(record.game.stepped, 0);
}

TEST(every_state_that_play_reaches_restores) {
    for (int game = 0; game < 2000; game++) {
        Bridge bridge = {.sides = random_below(8), .size = 3 + random_below(3)};
        char sides[BRIDGE_TEXT_SIZE];
        bridge_format(bridge, sides);
        Record record = record_preset(bridge);
        while (!bridge_game_is_over(&record.game)) {
            record_play(&record, (Turn){random_letter("UDUDRRRQ"), ANY_VERSION});
            char falls[FALLS_TEXT_SIZE];
            falls_format(&record, falls);
            RecordColumns columns = {
                .falls = falls,
                .bridge = sides,
                .status = record_status(&record),
                .preset = 1,
                .stepped = record.game.stepped,
                .attempts = record.game.attempts,
                .version = record.version,
                .expires_at = 1,
            };
            assert_true(restores(columns));
        }
    }
}

TEST(an_impossible_game_does_not_restore) {
    const struct {
        const char *bridge, *status;
        int64_t preset, stepped, attempts, version, expires_at;
    } impossible[] = {
        {"UD", "playing", 0, 0, 1, 0, 1},
        {"UDX", "playing", 0, 0, 1, 0, 1},
        {"UDD", "lost", 0, 0, 1, 0, 1},
        {"UDD", "playing", 2, 0, 1, 0, 1},
        {"UDD", "playing", 0, 3, 1, 3, 1},
        {"UDD", "playing", 0, -1, 1, -1, 1},
        {"UDD", "fell", 0, 0, 1, 0, 1},
        {"UDD", "fell", 0, 257, 1, 257, 1},
        {"UDD", "won", 0, 2, 1, 2, 1},
        {"UDD", "quit", 0, 1, 1, 1, 1},
        {"UDD", "playing", 0, 0, 0, 0, 1},
        {"UDD", "playing", 0, 0, 2, 1, 1},
        {"UDD", "playing", 0, 0, 2, 5, 1},
        {"UDD", "playing", 0, 0, INT64_MAX, 0, 1},
        {"UDD", "playing", 0, 0, 1, 0, INT64_MAX},
        {"UDD", "playing", 0, 0, 1, 0, 0},
    };
    EACH(row, impossible) {
        RecordColumns columns = new_game_columns();
        columns.bridge = row->bridge;
        columns.status = row->status;
        columns.preset = row->preset;
        columns.stepped = row->stepped;
        columns.attempts = row->attempts;
        columns.version = row->version;
        columns.expires_at = row->expires_at;
        if (restores(columns))
            fail_msg("row %td restored", row - impossible);
    }
    RecordColumns seeded_twice = new_game_columns();
    seeded_twice.seeded = 2;
    assert_false(restores(seeded_twice));
    RecordColumns fell_unplayed = new_game_columns();
    fell_unplayed.falls = "1";
    assert_false(restores(fell_unplayed));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_commitment_is_the_sha256_of_salt_colon_bridge),
        cmocka_unit_test(every_tile_is_drawn_fairly_and_apart_from_the_id_and_salt),
        cmocka_unit_test(a_seeds_bridge_is_pinned),
        cmocka_unit_test(over_many_seeds_each_tile_is_even_and_a_shorter_bridge_tells_nothing),
        cmocka_unit_test(stored_falls_come_back_if_the_game_can_have_had_them),
        cmocka_unit_test(falls_that_the_game_cannot_have_had_are_refused),
        cmocka_unit_test(the_version_never_wraps_round),
        cmocka_unit_test(every_state_that_play_reaches_restores),
        cmocka_unit_test(an_impossible_game_does_not_restore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
