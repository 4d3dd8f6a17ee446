// A release that did not record falls leaves the list short, and a short list is never added to.
// So a list is either whole, or known not to be.
#include "falls.h"

#include "common/text.h"

#include <string.h>

// Returns the length that the list has if no fall is missing from it.
static int whole_length(const BridgeGame *game) {
    uint32_t falls = game->attempts - 1;
    if (game->status == BRIDGE_FELL || game->status == BRIDGE_QUIT)
        falls++;
    return falls < FALLS_LIMIT ? (int)falls : FALLS_LIMIT;
}

static void append(Record *record, int tile) {
    record->falls[record->fall_count] = (uint8_t)tile;
    record->fall_count++;
}

static bool lists_every_earlier_attempt(const Record *record) {
    return record->fall_count == record->game.attempts - 1;
}

int record_falls(const Record *record, uint8_t tiles[static FALLS_LIMIT]) {
    if (record->fall_count != whole_length(&record->game))
        return -1;
    memcpy(tiles, record->falls, FALLS_LIMIT);
    return record->fall_count;
}

void falls_add(Record *record) {
    if (record->fall_count < FALLS_LIMIT && lists_every_earlier_attempt(record))
        append(record, record->game.stepped);
}

void falls_format(const Record *record, char text[static FALLS_TEXT_SIZE]) {
    char *end = text;
    *end = '\0';
    for (int i = 0; i < record->fall_count; i++) {
        char digits[TEXT_DECIMAL_SIZE];
        if (i > 0)
            end = stpcpy(end, ",");
        end = stpcpy(end, text_from_number(record->falls[i], digits));
    }
}

static bool can_be_next_fall(const Record *record, int tile) {
    const BridgeGame *game = &record->game;
    if (record->fall_count >= whole_length(game))
        return false;
    if (lists_every_earlier_attempt(record))
        return tile == game->stepped;
    return tile >= 1 && tile <= game->bridge.size;
}

bool falls_parse(Record *record, const char *text) {
    record->fall_count = 0;
    if (*text == '\0')
        return true;
    char copy[FALLS_TEXT_SIZE];
    if (strlen(text) >= sizeof copy)
        return false;
    stpcpy(copy, text);
    char *rest = copy;
    while (rest) {
        const char *item = strsep(&rest, ",");
        int tile = text_to_number(item);
        if (!can_be_next_fall(record, tile))
            return false;
        append(record, tile);
    }
    return true;
}
