// The tables of a PostgreSQL store.
#pragma once

#include "../record.h"
#include "link.h"

// What the table bridge_format says.
typedef struct {
    int version;
    uint8_t secret[SECRET_SIZE]; // unless the version has none
    char fault[256];             // why this release cannot read the store, or ""
} PgFormat;

// These three log one line and return false if they fail.
// Creates or upgrades the tables.
bool pg_schema_upgrade(PgConnection *connection);
// Does the same in a transaction that is left open, and that has the tables to itself. If one
// table has been dropped, it makes both anew.
bool pg_schema_begin_exclusive(PgConnection *connection);
// This fails if the format has a fault.
bool pg_schema_read_format(PgConnection *connection, PgFormat *format);

// After these two fail, the connection's `error` says why.
bool pg_schema_has_table(PgConnection *connection, const char *table, bool *exists);
// This succeeds even if the format has a fault.
bool pg_schema_poll_format(Link *link, PgFormat *format);
