// A new file that gets its name only once it is whole and synced. Until then it has a temporary
// name beside its target, and mode 0600. Each function logs one line and returns false if it fails.
#pragma once

#include <limits.h>
#include <stdbool.h>

typedef struct {
    const char *target;
    char path[PATH_MAX + 32];
    char journal_path[PATH_MAX + 64];
    int descriptor;
    bool is_published;
} Partial;

// Makes TARGET.partial-XXXXXX.
bool partial_create(Partial *partial, const char *target);
// Makes TARGET.restoring, in the place of any that a killed restore has left. The caller must hold
// the target's lock.
bool partial_create_for_restore(Partial *partial, const char *target);

bool partial_sync(const Partial *partial);
// Gives the synced file its target's name, which must be free.
bool partial_publish(Partial *partial);
// Gives the synced file its target's name, in the place of the file that has it.
bool partial_replace(Partial *partial);

// Removes the file, unless it has been published. This follows a create that succeeded.
void partial_release(const Partial *partial);
