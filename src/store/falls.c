// A game's falls, packed so that a game still fits in 128 bytes: each is a digit in base 21, twelve
// to a number. No fall is on tile 0, so the digits end where the number does.
//
// A release that did not record falls leaves the list short, and a short list is never added to.
// So a list is either whole, or known not to be.
#include "falls.h"

#include "bridge/text.h"

#include <string.h>

enum { BASE = BRIDGE_MAX_SIZE + 1, PER_NUMBER = FALLS_LIMIT / 2 };

static int unpack(const Record *record, uint8_t tiles[static FALLS_LIMIT]) {
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(record->falls); i++)
        for (uint64_t digits = record->falls[i].digits; digits > 0 && count < FALLS_LIMIT;
             digits /= BASE)
            tiles[count++] = (uint8_t)(digits % BASE);
    return count;
}

static void put(Record *record, int place, int tile) {
    uint64_t digit = (uint64_t)tile;
    for (int i = place % PER_NUMBER; i > 0; i--)
        digit *= BASE;
    uint64_t digits = record->falls[place / PER_NUMBER].digits + digit;
    record->falls[place / PER_NUMBER].digits = digits & ((UINT64_C(1) << 56) - 1);
}

static bool has_fallen(const BridgeGame *game) {
    return game->status == BRIDGE_FELL || game->status == BRIDGE_QUIT;
}

static int whole_length(const BridgeGame *game) {
    uint32_t falls = game->attempts - 1 + has_fallen(game);
    return falls < FALLS_LIMIT ? (int)falls : FALLS_LIMIT;
}

int record_falls(const Record *record, uint8_t tiles[static FALLS_LIMIT]) {
    int count = unpack(record, tiles);
    return count == whole_length(&record->game) ? count : -1;
}

void falls_add(Record *record) {
    int count = unpack(record, (uint8_t[FALLS_LIMIT]){0});
    if (count < FALLS_LIMIT && (uint32_t)count == record->game.attempts - 1)
        put(record, count, record->game.stepped);
}

void falls_format(const Record *record, char text[static FALLS_TEXT_SIZE]) {
    uint8_t tiles[FALLS_LIMIT];
    char digits[TEXT_DECIMAL_SIZE];
    *text = '\0';
    for (int count = unpack(record, tiles), i = 0; i < count; i++)
        text = stpcpy(stpcpy(text, i > 0 ? "," : ""), text_from_number(tiles[i], digits));
}

bool falls_parse(Record *record, char *text) {
    const BridgeGame *game = &record->game;
    char *rest = *text ? text : NULL;
    for (int place = 0; rest; place++) {
        int tile = text_to_number(strsep(&rest, ","));
        bool is_current = (uint32_t)place == game->attempts - 1;
        if (place == whole_length(game) || tile < 1 || tile > game->bridge.size ||
            (is_current && tile != game->stepped))
            return false;
        put(record, place, tile);
    }
    return true;
}
