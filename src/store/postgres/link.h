// One connection to PostgreSQL, whose queries never outlast a deadline and whose errors never
// hold a password or a game's id.
#pragma once

#include <libpq-fe.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    PGconn *connection; // NULL while there is none
    int64_t deadline;   // in clock_ticks, for the queries to come
    char error[512];    // why the last call failed
} PgLink;

// Logs one line and returns false if libpq would refuse or misread the URL.
bool pg_check_url(const char *url);

bool pg_connect(PgLink *link, const char *url);
// The same, but waits a little for a database that is still starting.
bool pg_connect_patiently(PgLink *link, const char *url);
void pg_disconnect(PgLink *link);
// Disconnects if the server has hung up since the last query.
void pg_check_idle(PgLink *link);

// Runs one statement, with the NULL-terminated text parameters. Returns a result to PQclear, or
// NULL; the link is then disconnected, unless only the statement was at fault.
PGresult *pg_query(PgLink *link, const char *sql, const char *const *parameters);
// Runs one statement, and returns the rows that it changed, or -1.
int64_t pg_change(PgLink *link, const char *sql, const char *const *parameters);
// Runs one statement, and returns the number in its only row, or -1.
int64_t pg_number(PgLink *link, const char *sql, const char *const *parameters);
