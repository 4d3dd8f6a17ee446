// Whether the store can be written, and its counters.
//
//   from      event                                                 to
//   healthy   a batch that can write fails, or takes over 2 seconds   failing
//   failing   a game, or else a probe, is written in good time        healthy
//
// Each change of state logs one line.
#pragma once

#include "batch.h"

void health_note_failure(Store *store, const Batch *batch);
// Counts a batch that has succeeded. While the store is failing, this may probe the database.
void health_note_success(Store *store, Batch *batch, int64_t started_at);
// Takes in how long a batch that writes has been under way.
void health_note_delay(Store *store, int64_t delay);
