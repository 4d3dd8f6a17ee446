#include "draft.h"

#include "bridge/text.h"

#include <string.h>

Row *draft_row(Draft *draft, const uint8_t id[static ID_SIZE]) {
    uint16_t place;
    memcpy(&place, id, sizeof place);
    for (; draft->index[place %= COUNT_OF(draft->index)]; place++) {
        Row *row = &draft->rows[draft->index[place] - 1];
        if (memcmp(row->record.id, id, ID_SIZE) == 0)
            return row;
    }
    Row *row = &draft->rows[draft->count++];
    *row = (Row){.place = place};
    memcpy(row->record.id, id, ID_SIZE);
    draft->index[place] = (uint16_t)draft->count;
    return row;
}

size_t draft_count(Draft *draft, Write write) {
    size_t count = 0;
    EACH_ROW(row, draft)
        count += row->write == write && !row->in_conflict;
    return count;
}

void draft_clear(Draft *draft) {
    EACH_ROW(row, draft)
        draft->index[row->place] = 0;
    draft->count = 0;
}
