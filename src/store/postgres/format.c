#include "format.h"
#include "rows.h"

#include "bridge/log.h"

#include <stdlib.h>

// Servers that start together would collide even with IF NOT EXISTS, hence the lock, whose key is
// "BRDG". A role that cannot create tables can still start once they exist.
static const char prepare_sql[] =
    "DO $$ BEGIN"
    " PERFORM pg_advisory_xact_lock(1112687687);"
    " IF NOT EXISTS (SELECT FROM pg_tables WHERE tablename = 'bridge_format'"
    " AND schemaname = ANY (current_schemas(false))) THEN"
    " CREATE TABLE bridge_format (version integer NOT NULL);"
    " INSERT INTO bridge_format VALUES (1);"
    " CREATE TABLE bridge_games ({all @name @type NOT NULL}, PRIMARY KEY (id));"
    " CREATE INDEX ON bridge_games (expires_at);"
    " END IF; END $$";

bool pg_format_prepare(Link *link) {
    char sql[SQL_SIZE];
    Statement statements[] = {{.sql = columns_expand(sql, prepare_sql, pg_type_of)},
                              {.sql = "SELECT max(version) FROM bridge_format"}};
    bool prepared = link_run(link, statements, 2, true);
    long version = prepared ? strtol(PQgetvalue(statements[1].result, 0, 0), NULL, 10) : 0;
    PQclear(statements[0].result);
    PQclear(statements[1].result);
    if (!prepared)
        return log_error("cannot prepare the PostgreSQL tables: %s", link->error);
    return version == FORMAT_VERSION ||
           log_error("the database has format version %ld, and this release reads version %d",
                     version, FORMAT_VERSION);
}
