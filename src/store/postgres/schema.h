// The tables of a PostgreSQL store.
#pragma once

#include "connection.h"

#include "bridge/record.h"

// Creates or upgrades the tables, checks their format, and reads the secret. Logs one line if it
// fails.
bool pg_schema_prepare(PgConnection *connection, uint8_t secret[static SECRET_SIZE]);
