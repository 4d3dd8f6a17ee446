// A connection that a server keeps, on which each transaction is one round trip. It connects when
// it needs to. After a failure, `connection.error` says why.
#pragma once

#include "connection.h"

typedef struct {
    PgConnection connection;
    int64_t lock_key;
} Link;

Link link_to(const char *url);
void link_close(Link *link);

// Runs a statement that changes nothing, and so can be repeated.
bool link_read(Link *link, Statement *statement);
// The same, for a statement that may rightly take seconds.
bool link_read_slowly(Link *link, Statement *statement);
// The same, for a SELECT ... FOR UPDATE.
bool link_read_locking(Link *link, Statement *statement);
// Runs the statements as one transaction. After a failure, it may or may not have been committed.
bool link_write(Link *link, Statement *statements, int count);
