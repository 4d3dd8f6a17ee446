#include "batch.h"

#include "bridge/log.h"
#include "bridge/text.h"

static Outcome outcome_of(StoreOp *op, const Record *stored) {
    if (op->verb == STORE_CREATE)
        return OUTCOME_CHANGED;
    if (!stored)
        return OUTCOME_NOT_FOUND;
    op->record = *stored;
    if (op->verb == STORE_PLAY)
        return record_play(&op->record, op->turn);
    return op->verb == STORE_DELETE ? OUTCOME_CHANGED : OUTCOME_UNCHANGED;
}

bool store_decide(const StoreConfig *config, StoreOp *op, const Record *stored) {
    op->outcome = outcome_of(op, stored);
    if (op->outcome != OUTCOME_CHANGED)
        return false;
    op->record.expires_at = op->now + config->ttl;
    return true;
}

static bool exists(const Row *row) {
    return row->write == WRITE_NONE ? row->found : row->write != WRITE_DELETE;
}

static void put_game(Batch *batch, Row *row, const Record *record) {
    batch->room -= !exists(row);
    row->record = *record;
    row->write = row->found ? WRITE_UPDATE : WRITE_INSERT;
}

static void delete_game(Batch *batch, Row *row) {
    batch->room++;
    row->write = row->found ? WRITE_DELETE : WRITE_NONE;
}

// Whoever finds a game expired deletes it, and is answered only once that is committed. So a game
// that has had its 404 cannot be brought back by a last-moment move, on this server or another.
static void expire(Batch *batch, Row *row, int64_t now) {
    if (exists(row) && row->record.expires_at <= now)
        delete_game(batch, row);
}

static void decide(Batch *batch, StoreOp *op, Row *row) {
    expire(batch, row, op->now);
    if (exists(row) && row->impossible) {
        static _Atomic int64_t warning_due;
        if (log_is_due(&warning_due))
            log_line("warning: the stored game %s... is impossible; repair or delete its row",
                     text_from_bytes((char[9]){0}, row->record.id, 4));
    } else if (op->verb == STORE_CREATE && batch->room <= 0) {
        op->outcome = OUTCOME_FULL;
    } else {
        bool changes = store_decide(batch->config, op, exists(row) ? &row->record : NULL);
        // A resend is written again too: its first commit may never have reached the standby.
        if (changes && op->verb == STORE_DELETE)
            delete_game(batch, row);
        else if (changes || (op->verb == STORE_PLAY && op->outcome == OUTCOME_UNCHANGED))
            put_game(batch, row, &op->record);
    }
}

// Gives each job its row. Returns the time to sweep at, or 0: a sweep is made when one is asked
// for, and when new games need the room.
static int64_t gather(Batch *batch) {
    int64_t sweep_at = 0;
    int64_t room = batch->room = batch->config->max_games - batch->database->held(batch->database);
    draft_clear(&batch->draft);
    EACH_JOB(job, batch) {
        job->op.outcome = OUTCOME_UNAVAILABLE;
        job->row = job->op.verb == STORE_SWEEP ? NULL : draft_row(&batch->draft, job->op.record.id);
        if (!job->row || (job->op.verb == STORE_CREATE && room-- <= 0))
            sweep_at = job->op.now;
    }
    return sweep_at;
}

static bool commit(Batch *batch) {
    Draft *draft = &batch->draft;
    if (draft->for_reads) {
        EACH_ROW(row, draft)
            row->in_conflict = row->write != WRITE_NONE;
        return true;
    }
    return draft_count(draft, WRITE_NONE) == draft->count ||
           batch->database->commit(batch->database, draft);
}

bool batch_run(Batch *batch) {
    Database *database = batch->database;
    Draft *draft = &batch->draft;
    int64_t sweep_at = gather(batch);
    size_t named = draft->count;
    batch->changes = 0;
    if ((sweep_at && !database->add_expired(database, draft, sweep_at)) ||
        (draft->count > 0 && !database->load(database, draft)))
        return false;
    for (size_t i = named; i < draft->count; i++)
        expire(batch, &draft->rows[i], sweep_at);
    EACH_JOB(job, batch)
        if (job->row)
            decide(batch, &job->op, job->row);
    bool committed = commit(batch);
    EACH_JOB(job, batch) {
        if (!job->row && committed)
            job->op.outcome = draft->count > named ? OUTCOME_CHANGED : OUTCOME_UNCHANGED;
        else if (job->row && job->row->write && (!committed || job->row->in_conflict))
            job->op.outcome = OUTCOME_UNAVAILABLE;
        batch->changes += job->row && job->op.outcome == OUTCOME_CHANGED;
    }
    return committed;
}
