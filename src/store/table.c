// The capacity is known at start, so three arrays are allocated once, and nothing is rehashed or
// allocated later. Pages that were never touched are not resident.
//
// Slots are numbered from 1, so that a zeroed array means "none". A bucket chains its slots
// through `next`. Ids are random and no client chooses one, so their first bytes are the hash.
//
// The heap orders the slots by expiry. It costs 8 bytes a game, and for that a full table knows at
// once whether a game has expired, and a sweep visits no live game.
#include "table.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// Three buckets for four games keep a game, with its slot and its place in the heap, under 128
// bytes.
static uint32_t bucket_count(uint32_t capacity) {
    return capacity - capacity / 4;
}

bool table_init(Table *table, uint32_t capacity) {
    *table = (Table){.slots = calloc((size_t)capacity + 1, sizeof(Slot)),
                     .buckets = calloc(bucket_count(capacity), sizeof(uint32_t)),
                     .heap = calloc((size_t)capacity + 1, sizeof(uint32_t)),
                     .capacity = capacity};
    return table->slots && table->buckets && table->heap;
}

void table_destroy(Table *table) {
    free(table->slots);
    free(table->buckets);
    free(table->heap);
}

// The link that leads to the game's slot or, if there is none, the 0 that ends its bucket.
static uint32_t *link_to(const Table *table, const uint8_t *id) {
    uint32_t hash;
    memcpy(&hash, id, sizeof hash);
    uint32_t *link = &table->buckets[hash % bucket_count(table->capacity)];
    while (*link && memcmp(table->slots[*link].record.id, id, ID_SIZE) != 0)
        link = &table->slots[*link].next;
    return link;
}

static int64_t expiry_at(const Table *table, uint32_t place) {
    return table->slots[table->heap[place]].record.expires_at;
}

static void set_place(Table *table, uint32_t slot, uint32_t place) {
    table->heap[place] = slot;
    table->slots[slot].place = place;
}

// Puts a slot in the heap, moving up or down from the vacant `place` to where it belongs.
static void settle(Table *table, uint32_t slot, uint32_t place) {
    int64_t expiry = table->slots[slot].record.expires_at;
    for (; place > 1 && expiry_at(table, place / 2) > expiry; place /= 2)
        set_place(table, table->heap[place / 2], place);
    for (uint32_t child; (child = 2 * place) <= table->count; place = child) {
        child += child < table->count && expiry_at(table, child + 1) < expiry_at(table, child);
        if (expiry_at(table, child) >= expiry)
            break;
        set_place(table, table->heap[child], place);
    }
    set_place(table, slot, place);
}

static uint32_t take_slot(Table *table) {
    assert(table->count < table->capacity);
    uint32_t slot = table->free ? table->free : ++table->used;
    table->free = table->slots[slot].next;
    table->slots[slot] = (Slot){.place = ++table->count};
    return slot;
}

const Slot *table_find(const Table *table, const uint8_t id[static ID_SIZE]) {
    uint32_t slot = *link_to(table, id);
    return slot ? &table->slots[slot] : NULL;
}

void table_put(Table *table, const Record *record, int64_t row) {
    uint32_t *link = link_to(table, record->id);
    bool added = !*link;
    if (added)
        *link = take_slot(table);
    Slot *slot = &table->slots[*link];
    bool in_place = !added && slot->record.expires_at == record->expires_at;
    slot->record = *record;
    slot->row = row;
    if (!in_place)
        settle(table, *link, slot->place);
}

void table_remove(Table *table, const uint8_t id[static ID_SIZE]) {
    uint32_t *link = link_to(table, id);
    uint32_t slot = *link;
    if (!slot)
        return;
    *link = table->slots[slot].next;
    table->slots[slot].next = table->free;
    table->free = slot;
    uint32_t last = table->heap[table->count--];
    if (last != slot)
        settle(table, last, table->slots[slot].place);
}

size_t table_expired(const Table *table, int64_t now, const Slot **found, size_t limit) {
    uint32_t waiting[64] = {1}; // a walk of the heap's top: at most one place for each level
    size_t count = 0;
    for (int depth = 1; depth > 0 && count < limit;) {
        uint32_t place = waiting[--depth];
        if (place > table->count || expiry_at(table, place) > now)
            continue;
        if (found)
            found[count] = &table->slots[table->heap[place]];
        count++;
        waiting[depth++] = 2 * place + 1;
        waiting[depth++] = 2 * place;
    }
    return count;
}

uint32_t table_live(const Table *table, int64_t now) {
    enum { SAMPLES = 4096 };
    size_t expired = table_expired(table, now, NULL, SAMPLES);
    if (expired < SAMPLES)
        return table->count - (uint32_t)expired;
    uint64_t live = 0;
    for (uint64_t i = 0; i < SAMPLES; i++)
        live += expiry_at(table, (uint32_t)(1 + i * table->count / SAMPLES)) > now;
    return (uint32_t)(live * table->count / SAMPLES);
}
