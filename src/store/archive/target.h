// The file store that a restore replaces. Each function logs one line and returns false if it
// fails.
//
// A kill at any moment leaves the old store or the new one, whole:
//
//   1. The new file is written, checked and synced under another name.
//   2. The old file's WAL is folded into the old file, which is then whole without it.
//   3. The WAL is removed, so that it can never be applied to the new file.
//   4. The new file is renamed into the old one's place.
#pragma once

#include "../sqlite/claim.h"
#include "source.h"

#include <sys/types.h>

typedef struct {
    Claim claim;
    bool is_placeholder; // There was no file, so an empty one holds the lock.
    uid_t owner;
    gid_t group;
} Target;

// Takes the store from any server, as a server would. Either way, it needs target_close.
bool target_open(Target *target, const char *location);
void target_close(Target *target);

bool target_count_games(const Target *target, int64_t *games);
// This counts the games as it checks their copy.
bool target_replace(Target *target, Source *source, GameCounts *counts);
