// The capacity is known at the start, so three arrays are allocated once, and nothing is rehashed
// or allocated later. Pages that were never touched are not resident.
//
// Slots are numbered from 1, so that a zeroed array means "none". A bucket chains its slots
// through `next`. Ids are random and no client chooses one, so their first bytes are the hash.
//
// The heap orders the slots by expiry, earliest first. Its places are numbered from 1 too, so the
// children of place n are 2n and 2n + 1. It costs 8 bytes a game, and for that a full table knows
// at once whether a game has expired, and a sweep visits no live game.
#include "table.h"

#include <stdlib.h>
#include <string.h>

enum { NO_SLOT = 0, HEAP_TOP = 1, SAMPLE_SIZE = 4096 };

bool table_init(Table *table, uint32_t capacity) {
    *table = (Table){.capacity = capacity};
    table->slots = calloc((size_t)capacity + 1, sizeof *table->slots);
    table->buckets = calloc(capacity, sizeof *table->buckets);
    table->heap = calloc((size_t)capacity + 1, sizeof *table->heap);
    return table->slots && table->buckets && table->heap;
}

void table_destroy(Table *table) {
    free(table->slots);
    free(table->buckets);
    free(table->heap);
}

// Returns the link that leads to the game's slot or, if it has none, the NO_SLOT that ends its
// bucket.
static uint32_t *find_link(const Table *table, const uint8_t *id) {
    uint32_t hash;
    memcpy(&hash, id, sizeof hash);
    uint32_t *link = &table->buckets[hash % table->capacity];
    while (*link != NO_SLOT && memcmp(table->slots[*link].record.id, id, ID_SIZE) != 0)
        link = &table->slots[*link].next;
    return link;
}

static int64_t expiry_at(const Table *table, uint32_t place) {
    return table->slots[table->heap[place]].record.expires_at;
}

static void put_in_heap(Table *table, uint32_t slot, uint32_t place) {
    table->heap[place] = slot;
    table->slots[slot].heap_place = place;
}

// Returns whichever child of `place` expires first. The place must have one.
static uint32_t earlier_child(const Table *table, uint32_t place) {
    uint32_t left = 2 * place;
    uint32_t right = left + 1;
    if (right <= table->count && expiry_at(table, right) < expiry_at(table, left))
        return right;
    return left;
}

// Puts a slot in the heap, by moving the vacant place up or down to where that slot belongs.
static void sift_into_heap(Table *table, uint32_t slot, uint32_t vacant) {
    int64_t expiry = table->slots[slot].record.expires_at;
    while (vacant > HEAP_TOP && expiry_at(table, vacant / 2) > expiry) {
        uint32_t parent = vacant / 2;
        put_in_heap(table, table->heap[parent], vacant);
        vacant = parent;
    }
    while (2 * vacant <= table->count) {
        uint32_t child = earlier_child(table, vacant);
        if (expiry_at(table, child) >= expiry)
            break;
        put_in_heap(table, table->heap[child], vacant);
        vacant = child;
    }
    put_in_heap(table, slot, vacant);
}

static uint32_t take_free_slot(Table *table) {
    if (table->first_free == NO_SLOT) {
        table->slots_used++;
        return table->slots_used;
    }
    uint32_t slot = table->first_free;
    table->first_free = table->slots[slot].next;
    return slot;
}

const Slot *table_find(const Table *table, const uint8_t id[static ID_SIZE]) {
    uint32_t slot = *find_link(table, id);
    return slot == NO_SLOT ? NULL : &table->slots[slot];
}

static void replace_game(Table *table, uint32_t number, const Record *record, int64_t serial) {
    Slot *slot = &table->slots[number];
    bool expiry_changes = slot->record.expires_at != record->expires_at;
    slot->record = *record;
    slot->serial = serial;
    if (expiry_changes)
        sift_into_heap(table, number, slot->heap_place);
}

bool table_put(Table *table, const Record *record, int64_t serial) {
    uint32_t *link = find_link(table, record->id);
    if (*link != NO_SLOT) {
        replace_game(table, *link, record, serial);
        return true;
    }
    if (table->count == table->capacity)
        return false;
    uint32_t slot = take_free_slot(table);
    table->slots[slot] = (Slot){.record = *record, .serial = serial, .next = NO_SLOT};
    *link = slot;
    table->count++;
    sift_into_heap(table, slot, table->count);
    return true;
}

void table_remove(Table *table, const uint8_t id[static ID_SIZE]) {
    uint32_t *link = find_link(table, id);
    uint32_t slot = *link;
    if (slot == NO_SLOT)
        return;
    *link = table->slots[slot].next;
    table->slots[slot].next = table->first_free;
    table->first_free = slot;

    // The heap's last slot fills the place that this one leaves.
    uint32_t last = table->heap[table->count];
    table->count--;
    if (last != slot)
        sift_into_heap(table, last, table->slots[slot].heap_place);
}

// This walks the heap depth first, and turns back at each live game, below which all are live.
size_t table_expired(const Table *table, int64_t now, const Slot **found, size_t limit) {
    uint32_t stack[64] = {HEAP_TOP}; // It holds about one place for each level of the heap.
    size_t depth = 1;
    size_t count = 0;
    while (depth > 0 && count < limit) {
        depth--;
        uint32_t place = stack[depth];
        if (place > table->count || expiry_at(table, place) > now)
            continue;
        if (found)
            found[count] = &table->slots[table->heap[place]];
        count++;
        stack[depth] = 2 * place + 1;
        stack[depth + 1] = 2 * place;
        depth += 2;
    }
    return count;
}

static uint32_t estimate_live(const Table *table, int64_t now) {
    uint64_t live_in_sample = 0;
    for (uint64_t i = 0; i < SAMPLE_SIZE; i++) {
        uint32_t place = (uint32_t)(HEAP_TOP + i * table->count / SAMPLE_SIZE);
        if (expiry_at(table, place) > now)
            live_in_sample++;
    }
    return (uint32_t)(live_in_sample * table->count / SAMPLE_SIZE);
}

uint32_t table_live(const Table *table, int64_t now) {
    size_t expired = table_expired(table, now, NULL, SAMPLE_SIZE);
    if (expired == SAMPLE_SIZE)
        return estimate_live(table, now);
    return table->count - (uint32_t)expired;
}
