#include "test.h"

#include <libpq-fe.h>
#include <unistd.h>

void *keep(void *memory) {
    static void **volatile kept; // a list that LeakSanitizer can reach
    void **link = malloc(2 * sizeof *link);
    if (!memory || !link)
        abort();
    link[0] = memory;
    link[1] = kept;
    kept = link;
    return memory;
}

char *text(const char *format, ...) {
    char *made = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&made, format, arguments);
    va_end(arguments);
    return keep(length < 0 ? NULL : made);
}

char *repeated(const char *part, size_t times) {
    char *made = keep(calloc(strlen(part) * times + 1, 1));
    for (char *end = made; times > 0; times--)
        end = stpcpy(end, part);
    return made;
}

unsigned random_below(unsigned bound) {
    static unsigned short seed[3] = {20, 26, 12};
    return (unsigned)nrand48(seed) % bound;
}

static char directory[] = "/tmp/bridge-test-XXXXXX";

static void remove_files(void) {
    const char *const suffixes[] = {"", "-wal", "-shm"};
    EACH(suffix, suffixes)
        unlink(text("%s/games.db%s", directory, *suffix));
    rmdir(directory);
}

static const char *empty_file(void) {
    static bool made;
    if (made)
        remove_files();
    else
        atexit(remove_files);
    made = true;
    memset(strrchr(directory, '-') + 1, 'X', 6);
    assert_non_null(mkdtemp(directory));
    return text("%s/games.db", directory);
}

static const char *empty_database(const char *url) {
    PGconn *connection = PQconnectdb(url);
    PGresult *result = PQexec(connection, "SET client_min_messages = error;"
                                          "DROP TABLE IF EXISTS bridge_games, bridge_format");
    assert_int_equal(PQresultStatus(result), PGRES_COMMAND_OK);
    PQclear(result);
    PQfinish(connection);
    return url;
}

const char *empty_store(void) {
    const char *kind = getenv("TEST_STORE");
    if (!kind || strcmp(kind, "memory") == 0)
        return "memory";
    return strcmp(kind, "file") == 0 ? empty_file() : empty_database(kind);
}
