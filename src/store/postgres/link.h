// One connection to PostgreSQL, for one thread. It connects when it needs to, its transactions
// never outlast its timeout, and its errors never hold a password or a game's id.
#pragma once

#include <libpq-fe.h>
#include <stdbool.h>
#include <stdint.h>

enum { PARAMETER_LIMIT = 32 };

typedef struct {
    const char *sql;
    const char *parameters[PARAMETER_LIMIT]; // as text, up to the first NULL
    PGresult *result;                        // out: for the caller to clear, even after a failure
} Statement;

typedef struct {
    const char *url;
    int64_t timeout;    // for a transaction, in microseconds
    PGconn *connection; // NULL while there is none
    int64_t deadline, next_connect_at;
    uint64_t lock_key;
    bool unreplicated; // the last commit did not wait for its standby
    char state[6];     // the SQLSTATE of the last failure, or ""
    char error[512];
} Link;

Link link_to(const char *url, int64_t timeout);
// Waits a little for a database that is still starting.
bool link_connect_at_start(Link *link);
void link_close(Link *link);

// Runs the statements as one transaction, in one round trip. After a failure, a transaction that
// `writes` may or may not have been committed.
bool link_run(Link *link, Statement *statements, int count, bool writes);
