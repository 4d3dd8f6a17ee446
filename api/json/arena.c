#include "arena.h"

#include <cjson/cJSON.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum { ARENA_SIZE = 4096, ALIGNMENT = alignof(max_align_t) };

typedef struct {
    alignas(ALIGNMENT) char bytes[ARENA_SIZE];
    size_t used;
    bool is_open;
} Arena;

static _Thread_local Arena arena;

static void *allocate(size_t size) {
    if (!arena.is_open || size > ARENA_SIZE - arena.used)
        return malloc(size);
    void *memory = arena.bytes + arena.used;
    arena.used += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return memory;
}

static void release(void *memory) {
    uintptr_t address = (uintptr_t)memory;
    uintptr_t start = (uintptr_t)arena.bytes;
    bool is_in_arena = address >= start && address < start + ARENA_SIZE;
    if (!is_in_arena)
        free(memory);
}

void arena_install(void) {
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = allocate, .free_fn = release});
}

void arena_open(void) {
    arena.used = 0;
    arena.is_open = true;
}

void arena_close(void) {
    arena.is_open = false;
}
