// A database that fails, hangs and conflicts on command, and a clock that moves only on command.
// Like PostgreSQL, it can block, it is shared, and every read goes to it.
#pragma once

#include "../../src/store/database.h"

typedef struct {
    // A test sets these.
    atomic_bool reads_fail;
    atomic_bool writes_fail;
    atomic_bool reads_hang;  // those of the read lane
    atomic_bool writes_hang; // before they take effect
    atomic_bool polls_hang;
    atomic_bool polls_find_nothing;
    _Atomic(const Record *) locked_game; // Every write to it is contended.

    // The database counts these.
    atomic_int hanging; // the calls that hang at this moment
    atomic_int reads;   // those of the read lane
    atomic_int commits;
    atomic_int conflicts;
    atomic_int probes;
    atomic_int polls;
} Fake;

extern Fake fake;

// Resets `fake`.
OpenDatabase fake_open;
// Stores a game as another server would.
void fake_change_elsewhere(const Record *record);
// Moves clock_ticks on. The linker's --wrap puts this clock in the place of the real one.
void fake_advance(int64_t microseconds);
