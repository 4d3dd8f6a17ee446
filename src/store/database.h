// The little that differs between memory, the file and PostgreSQL. batch.c and lanes.c do the rest.
#pragma once

#include "draft.h"

#include "bridge/store.h"

typedef struct {
    uint8_t id[ID_SIZE];
    int32_t version;
} Sighting;

// A call that takes a draft returns false, with the draft's `error` set, if the database failed.
// One thread makes all the calls that write.
typedef struct Database Database;
struct Database {
    // Adds the ids of up to SWEEP_LIMIT expired games.
    bool (*add_expired)(Database *database, Draft *draft, int64_t now);
    bool (*load)(Database *database, Draft *draft);
    // Makes each row's write durable, or else marks that row as in conflict.
    bool (*commit)(Database *database, Draft *draft);
    // Really writes, to no lasting effect.
    bool (*probe)(Database *database, Draft *draft);
    // Copies a committed game at once, from any thread. NULL if the games are not in memory.
    bool (*peek)(Database *database, const uint8_t *id, Record *record);
    // The games that take up room, expired ones included, and those that are unexpired. Neither
    // call waits for a disk or a network.
    int64_t (*held)(Database *database);
    int64_t (*live)(Database *database, int64_t now);
    void (*close)(Database *database);
    // Keeps, at the front, those games that are gone or at another version, and returns their
    // number. NULL if no other server can change a game.
    size_t (*keep_changed)(Database *database, Sighting *games, size_t count);
};

// Each fills in the store's name and secret, or logs one line and returns NULL.
Database *memory_open(Store *store);
Database *file_open(Store *store);
Database *postgres_open(Store *store);
