// One connection to PostgreSQL, for one thread. No call outlasts its deadline, and no error holds a
// password or a game's id. Every failure ends the connection, since another host may be the primary
// now, and the database then rolls back whatever was begun.
#pragma once

#include "statement.h"

// These are SQLSTATE codes.
#define PG_NOT_ALLOWED "42501"
#define PG_LOCK_TIMED_OUT "55P03"

enum { PG_NAME_SIZE = 512 }; // for pg_describe

// It starts zeroed but for its `url`.
typedef struct {
    const char *url;
    PGconn *handle; // It is NULL while there is no connection.
    int64_t next_connect_at;
    bool unreplicated; // A commit has not waited for its synchronous standby.
    char state[6];     // the SQLSTATE of the last failure, or ""
    char error[512];   // the cause of the last failure
} PgConnection;

bool pg_connect(PgConnection *connection);
// This waits a little for a database that is still starting. It logs one line if it fails.
bool pg_connect_at_start(PgConnection *connection);
void pg_disconnect(PgConnection *connection);
// Writes postgresql://HOST:PORT/DATABASE, for messages.
void pg_describe(const PgConnection *connection, char *name, size_t size);

// Notes the cause, disconnects and returns false.
bool pg_fail(PgConnection *connection, const char *error);
// Returns whether the last failure was the backend saying that it is ending the session.
bool pg_was_dismissed(const PgConnection *connection);
bool pg_failed_with(const PgConnection *connection, const char *state);

bool pg_send(PgConnection *connection, const Statement *statement);
// Waits for the outcome of the next thing that was sent. Its last result replaces `*kept`, unless
// `kept` is NULL.
bool pg_receive(PgConnection *connection, int64_t deadline, PGresult **kept);
// This follows a commit. It fails if the commit has not reached the synchronous standby.
bool pg_check_replicated(PgConnection *connection);
