#include "draft.h"

#include <sodium.h>
#include <string.h>

// Returns the place that holds the id's row or, if it has none, the empty place for it. Ids are
// random, so their first bytes serve as the hash.
static size_t find_place(const Draft *draft, const uint8_t *id) {
    size_t place = (size_t)(id[0] << 8 | id[1]) % DRAFT_INDEX_SIZE;
    while (draft->index[place] && memcmp(draft->index[place]->record.id, id, ID_SIZE) != 0)
        place = (place + 1) % DRAFT_INDEX_SIZE;
    return place;
}

Row *draft_row(Draft *draft, const uint8_t id[static ID_SIZE]) {
    size_t place = find_place(draft, id);
    if (draft->index[place])
        return draft->index[place];
    Row *row = &draft->rows[draft->count];
    *row = (Row){.place_in_index = place};
    memcpy(row->record.id, id, ID_SIZE);
    draft->index[place] = row;
    draft->count++;
    return row;
}

bool draft_is_all_new(const Draft *draft) {
    for (size_t i = 0; i < draft->count; i++) {
        if (!draft->rows[i].is_new)
            return false;
    }
    return true;
}

static void clear_index(Draft *draft) {
    for (size_t i = 0; i < draft->count; i++)
        draft->index[draft->rows[i].place_in_index] = NULL;
}

void draft_draw_new_ids(Draft *draft) {
    clear_index(draft);
    for (size_t i = 0; i < draft->count; i++) {
        Row *row = &draft->rows[i];
        randombytes_buf(row->record.id, ID_SIZE);
        row->place_in_index = find_place(draft, row->record.id);
        draft->index[row->place_in_index] = row;
    }
}

size_t draft_count_planned(const Draft *draft, Write write) {
    size_t count = 0;
    for (size_t i = 0; i < draft->count; i++) {
        if (draft->rows[i].write == write)
            count++;
    }
    return count;
}

size_t draft_count_written(const Draft *draft, Write write) {
    size_t count = 0;
    for (size_t i = 0; i < draft->count; i++) {
        if (draft->rows[i].write == write && draft->rows[i].result == ROW_WRITTEN)
            count++;
    }
    return count;
}

void draft_clear(Draft *draft) {
    clear_index(draft);
    draft->count = 0;
}
