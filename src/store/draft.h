// The games that one batch works on. They are its own copies, and become real only when they are
// committed. After an error the draft is dropped, so nothing is ever undone.
#pragma once

#include "record.h"

#include <stddef.h>

enum {
    BATCH_LIMIT = 1024, // the operations in one batch
    SWEEP_LIMIT = 512,  // the expired games in one batch; it bounds the hold on the table's lock
    DRAFT_INDEX_SIZE = 4 * BATCH_LIMIT,
};

typedef enum { WRITE_NONE, WRITE_INSERT, WRITE_UPDATE, WRITE_DELETE } Write;

// What a commit did with a row's write.
typedef enum {
    ROW_UNWRITTEN, // There was no write, or no commit.
    ROW_WRITTEN,
    ROW_CONTENDED, // Someone else has locked the row, or changed it since it was loaded.
    ROW_VANISHED,  // The game is still in memory, but someone has deleted its row from the file.
} WriteResult;

typedef struct {
    Record record; // At first it has only an id.
    bool is_new;   // The id has just been drawn, so there is nothing to load.

    // Loading sets these.
    bool found;
    bool impossible; // No play could have led to the row, so only its expiry is known.
    int32_t found_version;
    int64_t serial; // the file's key for the row

    // Deciding sets this.
    Write write;

    // Committing sets this.
    WriteResult result;

    size_t place_in_index;
} Row;

// A zeroed draft is empty.
typedef struct {
    Row rows[BATCH_LIMIT + SWEEP_LIMIT];
    size_t count;
    Row *index[DRAFT_INDEX_SIZE]; // a hash table of the rows by id, with open addressing
    bool read_only;               // The draft is never committed.
    const char *error;            // why the database's last call failed
} Draft;

// Returns the row for that id, which is added if it is new.
Row *draft_row(Draft *draft, const uint8_t id[static ID_SIZE]);
bool draft_is_all_new(const Draft *draft);
// Gives each row another random id. All the rows must be new.
void draft_draw_new_ids(Draft *draft);
// Counts the rows that are to have that kind of write.
size_t draft_count_planned(const Draft *draft, Write write);
// Counts the rows that have had that kind of write committed.
size_t draft_count_written(const Draft *draft, Write write);
void draft_clear(Draft *draft);
