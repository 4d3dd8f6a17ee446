// The games that one batch works on: its own copies, which become real only when they are
// committed. After an error the draft is dropped, so nothing is ever undone.
#pragma once

#include "bridge/record.h"

#include <stddef.h>

enum {
    BATCH_LIMIT = 1024, // operations in one batch
    SWEEP_LIMIT = 512,  // expired games in one batch, which bounds the hold on the table's lock
};

typedef enum { WRITE_NONE, WRITE_INSERT, WRITE_UPDATE, WRITE_DELETE } Write;

typedef struct {
    Record record; // only an id at first
    // Loading sets these.
    bool found;
    bool impossible; // no play could have led to it, so only its expiry is known
    int32_t found_version;
    int64_t serial; // the file's key for it
    // Deciding sets this.
    Write write;
    // Committing sets this, if someone else has changed, removed or locked the row.
    bool in_conflict;
    uint16_t place; // in the index
} Row;

// Starts zeroed.
typedef struct {
    Row rows[BATCH_LIMIT + SWEEP_LIMIT];
    size_t count;
    uint16_t index[4 * BATCH_LIMIT]; // open addressing, with rows numbered from 1
    bool for_reads;                  // it is never committed
    const char *error;               // why the database's last call failed
} Draft;

#define EACH_ROW(row, draft)                                                                       \
    for (Row *row = (draft)->rows; row < (draft)->rows + (draft)->count; row++) // NOLINT

// The row for that id, which is added if it is new.
Row *draft_row(Draft *draft, const uint8_t id[static ID_SIZE]);
// The rows with that kind of write, less those in conflict.
size_t draft_count(Draft *draft, Write write);
void draft_clear(Draft *draft);
