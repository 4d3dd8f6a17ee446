// What the stores share.
#pragma once

#include "bridge/store.h"

// The expiry that stands for "deleted": it is in the past at any time.
enum { DELETED = 0 };

Store *memory_store_open(const StoreConfig *config);
Store *file_store_open(const StoreConfig *config);
Store *postgres_store_open(const StoreConfig *config);

// Decides a create, read, play or delete, given the stored game, if any. Fills in the operation's
// result, and returns true if `op->record` is now to be stored. It touches nothing else, so it may
// be called again if the stored game turns out to have changed.
bool store_decide(const Store *store, StoreOp *op, const Record *stored);

// These keep the counters and `failing`, and log when `failing` changes.
void store_note_commit(Store *store, size_t changes);
void store_note_failure(Store *store, const char *cause);
void store_note_recovery(Store *store);
