// The little that differs between memory, the file and PostgreSQL. The rest of a store is the same
// for all three, and starts in store.c.
#pragma once

#include "draft.h"
#include "store.h"

typedef struct {
    uint8_t id[ID_SIZE];
    int32_t version;
} GameVersion;

typedef struct Database Database;
struct Database {
    // Its calls may wait for a disk or a network, so lanes make them, and it has a `probe`.
    bool can_block;
    // Every committed game is in this process's memory, so it has a `peek`.
    bool is_in_memory;
    // Other servers can change its games, so it has a `find_changed`.
    bool is_shared;

    // These four return false, with the draft's `error` set, if the database failed. One thread
    // makes all the calls for drafts that are not read-only.

    // Does the database's own housekeeping, and adds the ids of up to SWEEP_LIMIT expired games to
    // the draft.
    bool (*begin_sweep)(Database *database, Draft *draft, int64_t now);
    bool (*load)(Database *database, Draft *draft);
    // Makes the rows' writes durable, and sets the `result` of each row that has one. A new
    // game may be given another id.
    bool (*commit)(Database *database, Draft *draft);
    // Really writes, to no lasting effect.
    bool (*probe)(Database *database, Draft *draft);

    // Copies a committed game at once, from any thread. Returns whether there is one.
    bool (*peek)(Database *database, const uint8_t *id, Record *record);
    // Moves the games that are gone, or at another version, to the front, and returns their number.
    size_t (*find_changed)(Database *database, GameVersion *games, size_t count);

    // These count the games that take up room, and the unexpired ones. Neither ever blocks.
    int64_t (*count_held)(Database *database);
    int64_t (*count_live)(Database *database, int64_t now);

    void (*close)(Database *database);
};

// Fills in the store's name and secret, or logs one line and returns NULL.
typedef Database *OpenDatabase(Store *store);

OpenDatabase memory_open;
OpenDatabase file_open;
OpenDatabase postgres_open;

// This is store_open for a given database, whatever the configuration's location says.
Store *store_open_database(const StoreConfig *config, OpenDatabase *open_database);
