#include "batch.h"

#include "common/log.h"
#include "common/text.h"

#include <string.h>

static Outcome apply(StoreOp *op, const Record *stored) {
    if (op->verb == STORE_CREATE)
        return OUTCOME_CHANGED;
    if (!stored)
        return OUTCOME_NOT_FOUND;
    op->record = *stored;
    if (op->verb == STORE_PLAY)
        return record_play(&op->record, op->turn);
    if (op->verb == STORE_DELETE)
        return OUTCOME_CHANGED;
    return OUTCOME_UNCHANGED;
}

void batch_decide(const StoreConfig *config, StoreOp *op, const Record *stored) {
    op->outcome = apply(op, stored);
    if (op->outcome == OUTCOME_CHANGED)
        op->record.expires_at = op->now + config->ttl;
}

// Returns whether the game exists, given what the batch has decided so far.
static bool exists(const Row *row) {
    if (row->write == WRITE_NONE)
        return row->found;
    return row->write != WRITE_DELETE;
}

static void put_game(Batch *batch, Row *row, const Record *record) {
    if (!exists(row))
        batch->room--;
    row->record = *record;
    row->write = row->found ? WRITE_UPDATE : WRITE_INSERT;
}

// This makes no room yet, because the row may turn out to be contended, and so stay.
static void delete_game(Row *row) {
    row->write = row->found ? WRITE_DELETE : WRITE_NONE;
}

// Whoever finds a game expired deletes it, and is answered only once that is committed. So a game
// that has had its 404 cannot be brought back by a last-moment move, on this server or another.
static void delete_if_expired(Row *row, int64_t now) {
    if (exists(row) && row->record.expires_at <= now)
        delete_game(row);
}

static void warn_of_impossible(const Row *row) {
    static _Atomic int64_t warning_due;
    if (!log_is_due(&warning_due))
        return;
    char start_of_id[sizeof "0f8c1c5a"];
    text_from_bytes(start_of_id, row->record.id, 4);
    log_line("warning: the stored game %s... is impossible; repair or delete its row", start_of_id);
}

static void decide_job(Batch *batch, Job *job) {
    StoreOp *op = &job->op;
    Row *row = job->row;
    delete_if_expired(row, op->now);
    if (exists(row) && row->impossible) {
        warn_of_impossible(row);
        op->outcome = OUTCOME_UNAVAILABLE;
        return;
    }
    if (op->verb == STORE_CREATE && batch->room <= 0) {
        op->outcome = OUTCOME_FULL;
        return;
    }
    batch_decide(batch->config, op, exists(row) ? &row->record : NULL);

    bool changes = op->outcome == OUTCOME_CHANGED;
    // A resend is written again too, because its first commit may never have reached the standby.
    bool is_resend = op->verb == STORE_PLAY && op->outcome == OUTCOME_UNCHANGED;
    if (changes && op->verb == STORE_DELETE)
        delete_game(row);
    else if (changes || is_resend)
        put_game(batch, row, &op->record);
}

// Starts the draft afresh, with a row for each game that a job names.
static void start_draft(Batch *batch) {
    Database *database = batch->database;
    draft_clear(&batch->draft);
    batch->room = batch->config->max_games - database->count_held(database);
    for (size_t i = 0; i < batch->count; i++) {
        Job *job = &batch->jobs[i];
        job->op.outcome = OUTCOME_UNAVAILABLE;
        job->must_retry = false;
        job->row = NULL;
        if (job->op.verb != STORE_SWEEP)
            job->row = draft_row(&batch->draft, job->op.record.id);
        if (job->op.verb == STORE_CREATE)
            job->row->is_new = true;
    }
}

// A batch sweeps if it is asked to, or if its new games need the room. Returns the last job that
// wants a sweep, or NULL.
static const Job *find_sweeper(const Batch *batch) {
    const Job *sweeper = NULL;
    int64_t creates = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const Job *job = &batch->jobs[i];
        if (job->op.verb == STORE_CREATE)
            creates++;
        bool lacks_room = job->op.verb == STORE_CREATE && creates > batch->room;
        if (job->op.verb == STORE_SWEEP || lacks_room)
            sweeper = job;
    }
    return sweeper;
}

static bool needs_commit(const Draft *draft) {
    bool has_writes = draft_count_planned(draft, WRITE_NONE) < draft->count;
    return has_writes && !draft->read_only;
}

// A decision stands only if the write to its row, if there is one, has been committed. A write that
// was contended, or that a read-only draft could not make, is tried again.
static void confirm_decision(Job *job, bool commit_failed) {
    if (job->row->write == WRITE_NONE)
        return;
    if (!commit_failed && job->row->result == ROW_WRITTEN) {
        // The commit may have given a new game another id.
        memcpy(job->op.record.id, job->row->record.id, ID_SIZE);
        return;
    }
    job->op.outcome = OUTCOME_UNAVAILABLE;
    job->must_retry = !commit_failed;
}

// Each delete that has been committed gives one refused create another try. After a sweep that was
// cut short by its limit, there may be room for them all.
static void retry_creates_that_now_fit(Batch *batch) {
    size_t freed = draft_count_written(&batch->draft, WRITE_DELETE);
    size_t retries_left = freed >= SWEEP_LIMIT ? batch->count : freed;
    for (size_t i = 0; i < batch->count && retries_left > 0; i++) {
        Job *job = &batch->jobs[i];
        if (job->op.outcome == OUTCOME_FULL) {
            job->must_retry = true;
            retries_left--;
        }
    }
}

bool batch_run(Batch *batch) {
    Database *database = batch->database;
    Draft *draft = &batch->draft;
    start_draft(batch);

    size_t first_swept_row = draft->count;
    const Job *sweeper = find_sweeper(batch);
    if (sweeper && !database->begin_sweep(database, draft, sweeper->op.now))
        return false;
    if (draft->count > 0 && !database->load(database, draft))
        return false;

    for (size_t i = first_swept_row; sweeper && i < draft->count; i++)
        delete_if_expired(&draft->rows[i], sweeper->op.now);
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->jobs[i].op.verb != STORE_SWEEP)
            decide_job(batch, &batch->jobs[i]);
    }

    bool commit_failed = false;
    if (needs_commit(draft))
        commit_failed = !database->commit(database, draft);
    bool swept_any = draft->count > first_swept_row;
    for (size_t i = 0; i < batch->count; i++) {
        Job *job = &batch->jobs[i];
        if (job->op.verb != STORE_SWEEP)
            confirm_decision(job, commit_failed);
        else if (!commit_failed)
            job->op.outcome = swept_any ? OUTCOME_CHANGED : OUTCOME_UNCHANGED;
    }
    if (commit_failed)
        return false;
    retry_creates_that_now_fit(batch);
    return true;
}
