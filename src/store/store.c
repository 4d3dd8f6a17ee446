#include "backend.h"

#include "bridge/log.h"

Store *store_open(const StoreConfig *config) {
    switch (store_kind(config->location)) {
    case STORE_MEMORY:
        return memory_store_open(config);
    case STORE_FILE:
        return file_store_open(config);
    case STORE_POSTGRES:
        return postgres_store_open(config);
    default:
        log_error("unknown kind of store");
        return NULL;
    }
}

static Outcome outcome_of(StoreOp *op, const Record *stored) {
    if (op->verb == STORE_CREATE)
        return OUTCOME_CHANGED;
    if (!stored || stored->expires_at <= op->now)
        return OUTCOME_NOT_FOUND;
    op->record = *stored;
    if (op->verb == STORE_PLAY)
        return record_play(&op->record, op->turn);
    return op->verb == STORE_DELETE ? OUTCOME_CHANGED : OUTCOME_UNCHANGED;
}

bool store_decide(const Store *store, StoreOp *op, const Record *stored) {
    op->outcome = outcome_of(op, stored);
    if (op->outcome != OUTCOME_CHANGED)
        return false;
    op->record.expires_at = op->verb == STORE_DELETE ? DELETED : op->now + store->config.ttl;
    return true;
}

void store_note_commit(Store *store, size_t changes) {
    store->commits++;
    store->changes += changes;
    store_note_recovery(store);
}

void store_note_failure(Store *store, const char *cause) {
    store->failures++;
    if (!atomic_exchange(&store->failing, true))
        log_error("the store is unavailable: %s", cause);
}

void store_note_recovery(Store *store) {
    if (store->failing && atomic_exchange(&store->failing, false))
        log_line("the store is available again");
}
