// A game as the server keeps it, and the rule that makes resending safe.
#pragma once

#include "bridge/game.h"

enum {
    ID_SIZE = 16,
    SALT_SIZE = 16,
    COMMITMENT_SIZE = 32,
    SECRET_SIZE = 32,
    SEED_LIMIT = 64, // in characters
    FALLS_LIMIT = 24,
    ANY_VERSION = -1,
};

typedef struct {
    uint8_t id[ID_SIZE];
    uint8_t salt[SALT_SIZE];
    uint8_t commitment[COMMITMENT_SIZE]; // follows from the rest, but is in every reply
    int64_t expires_at;                  // the first second at which the game is gone
    BridgeGame game;
    int32_t version;
    bool preset;
    bool seeded;
    uint8_t fall_count;
    uint8_t falls[FALLS_LIMIT]; // record_falls tells whether this list is whole.
} Record;

typedef struct {
    char action;     // 'U', 'D', 'R' or 'Q'
    int32_t version; // the one that the client last saw, or ANY_VERSION
} Turn;

typedef enum {
    OUTCOME_CHANGED,
    OUTCOME_UNCHANGED, // a read, or a turn sent again
    OUTCOME_STALE_VERSION,
    OUTCOME_ILLEGAL_STATE,
    OUTCOME_NOT_FOUND,
    OUTCOME_FULL,
    OUTCOME_UNAVAILABLE, // the change may or may not have been stored
} Outcome;

// A new game with a random id and salt. The size must be valid.
Record record_random(int size);
Record record_preset(Bridge bridge);
// The same size, seed and secret always give the same bridge and salt. The id is still random.
Record record_seeded(int size, const char *seed, const uint8_t secret[static SECRET_SIZE]);

// Checks the version, then the rules. Only OUTCOME_CHANGED changes the record.
Outcome record_play(Record *record, Turn turn);

// Lists the tile, counted from 1, on which each attempt ended. Returns how many there are, or -1 if
// the game fell under a release that did not record it.
int record_falls(const Record *record, uint8_t tiles[static FALLS_LIMIT]);

// A status as replies and databases spell it.
const char *record_status(const Record *record);

// A stored game's columns, less its id and salt, before anything is believed of them.
typedef struct {
    const char *bridge, *status, *falls;
    int64_t stepped, attempts, version, expires_at, preset, seeded;
} RecordColumns;

// Completes a record that has its id and salt. False if no play could have led to those columns.
bool record_restore(Record *record, const RecordColumns *columns);
