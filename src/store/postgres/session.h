// A transaction that goes one statement at a time, for work that is rare and must look before it
// acts. After a failure the connection's `error` says why, and the transaction is over.
#pragma once

#include "connection.h"

// Begins a transaction at READ COMMITTED, whose commit is as durable as any game's. It connects if
// need be.
bool session_begin(PgConnection *connection);
bool session_commit(PgConnection *connection);
// Frees the transaction that has begun from the role's time limit. session_begin does this itself.
bool session_clear_transaction_timeout(PgConnection *connection);

// Runs statements that have no parameters, and whose results are not needed.
bool session_execute(PgConnection *connection, const char *sql);
bool session_run(PgConnection *connection, Statement *statement);
// Runs a query whose result is one number.
bool session_number(PgConnection *connection, const char *sql, int64_t *number);
