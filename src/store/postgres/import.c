#include "import.h"
#include "../format.h"
#include "rows.h"
#include "schema.h"
#include "session.h"

#include "common/log.h"
#include "common/text.h"

enum { GAMES_PER_INSERT = 5000 };

// After a TRUNCATE, a pg_dump that has been waiting for our lock would find both tables empty.
// Under a publication, a table with no key takes a DELETE only if it has a replica identity. Only
// its owner can give it one, so that is asked for only where it is needed.
static const char empty_tables_sql[] =
    "DO $$ BEGIN"
    "  IF EXISTS (SELECT FROM pg_publication_tables WHERE tablename = 'bridge_format')"
    "     AND (SELECT relreplident = 'd' FROM pg_class WHERE oid = 'bridge_format'::regclass) THEN"
    "    ALTER TABLE bridge_format REPLICA IDENTITY FULL;"
    "  END IF;"
    " END $$;"
    " DELETE FROM bridge_games;"
    " DELETE FROM bridge_format;";

static bool refuse(const PgImport *import) {
    return log_error("cannot restore into %s: %s", import->name, import->connection.error);
}

bool pg_import_open(PgImport *import, const char *url) {
    *import = (PgImport){.connection.url = url};
    if (!pg_connect_at_start(&import->connection))
        return false;
    pg_describe(&import->connection, import->name, sizeof import->name);
    return true;
}

bool pg_import_count_games(PgImport *import, int64_t *games) {
    bool has_table;
    if (!pg_schema_has_table(&import->connection, "bridge_games", &has_table))
        return refuse(import);
    *games = 0;
    if (!has_table)
        return true;
    if (!session_number(&import->connection, "SELECT count(*) FROM bridge_games", games))
        return refuse(import);
    return true;
}

bool pg_import_lock(PgImport *import) {
    if (!pg_schema_begin_exclusive(&import->connection))
        return false;
    // Row-level security would hide games from the count and the DELETE. This makes it fail them.
    if (!session_execute(&import->connection, "SET LOCAL row_security = off"))
        return refuse(import);
    return true;
}

bool pg_import_reset(PgImport *import, const uint8_t secret[static SECRET_SIZE]) {
    if (!session_execute(&import->connection, empty_tables_sql))
        return refuse(import);
    char hex[2 * SECRET_SIZE + 1];
    Statement insert = {.sql = "INSERT INTO bridge_format (version, secret) VALUES ($1, $2)"};
    statement_bind_number(&insert, 0, FORMAT_VERSION);
    statement_bind_text(&insert, 1, text_from_bytes(hex, secret, SECRET_SIZE));
    bool inserted = session_run(&import->connection, &insert);
    statement_release(&insert);
    return inserted ? true : refuse(import);
}

static bool send_games(PgImport *import) {
    bool sent = session_run(&import->connection, &import->insert);
    statement_release(&import->insert);
    import->insert = (Statement){0};
    import->unsent = 0;
    return sent ? true : refuse(import);
}

bool pg_import_add(PgImport *import, const Record *record) {
    pg_rows_bind_insert(&import->insert, record);
    import->unsent++;
    if (import->unsent == GAMES_PER_INSERT)
        return send_games(import);
    return true;
}

bool pg_import_commit(PgImport *import, int64_t games) {
    if (import->unsent > 0 && !send_games(import))
        return false;
    int64_t stored = 0;
    if (!pg_import_count_games(import, &stored))
        return false;
    if (stored != games)
        return log_error("cannot restore into %s: it has kept %lld of the %lld games", import->name,
                         (long long)stored, (long long)games);
    // Without fresh statistics, the servers' queries would be planned for the old games.
    if (!session_execute(&import->connection, "ANALYZE bridge_games"))
        return refuse(import);
    if (!session_commit(&import->connection))
        return log_error(
            "the restore into %s may or may not have been committed; run it again with "
            "--replace: %s",
            import->name, import->connection.error);
    return true;
}

void pg_import_close(PgImport *import) {
    statement_release(&import->insert);
    pg_disconnect(&import->connection);
}
