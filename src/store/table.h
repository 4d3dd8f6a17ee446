// The hash table of games. It has no lock of its own.
#pragma once

#include "record.h"

#include <stddef.h>

typedef struct {
    Record record;
    int64_t serial;      // the file store's key for this game
    uint32_t next;       // the next slot in the bucket, or in the free list
    uint32_t heap_place; // where the heap holds this slot
} Slot;

typedef struct {
    Slot *slots;
    uint32_t *buckets;
    uint32_t *heap;
    uint32_t capacity;
    uint32_t count;
    uint32_t slots_used; // how many slots have ever held a game
    uint32_t first_free; // the first slot of the free list
} Table;

bool table_init(Table *table, uint32_t capacity);
// This is also safe on a table that is zeroed, or that table_init failed on.
void table_destroy(Table *table);

// Expired games are found too, until they are removed.
const Slot *table_find(const Table *table, const uint8_t id[static ID_SIZE]);
// Adds the game, or replaces the one with its id. Returns false if there is no room to add it.
bool table_put(Table *table, const Record *record, int64_t serial);
void table_remove(Table *table, const uint8_t id[static ID_SIZE]);

// Counts expired games, up to `limit`, and lists them in `found` unless that is NULL.
size_t table_expired(const Table *table, int64_t now, const Slot **found, size_t limit);
// Counts the unexpired games in a bounded time. While thousands of expired ones await their sweep,
// the result is an estimate from a sample.
uint32_t table_live(const Table *table, int64_t now);
