#include "test.h"

#include <libpq-fe.h>
#include <unistd.h>

// What is kept is in a list that LeakSanitizer can reach.
typedef struct Kept {
    void *memory;
    struct Kept *next;
} Kept;

void *keep(void *memory) {
    static Kept *volatile first;
    Kept *kept = malloc(sizeof *kept);
    if (!memory || !kept)
        abort();
    kept->memory = memory;
    kept->next = first;
    first = kept;
    return memory;
}

char *text(const char *format, ...) {
    char *made = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&made, format, arguments);
    va_end(arguments);
    if (length < 0)
        abort();
    return keep(made);
}

char *repeated(const char *part, size_t times) {
    char *made = keep(calloc(strlen(part) * times + 1, 1));
    char *end = made;
    for (size_t i = 0; i < times; i++)
        end = stpcpy(end, part);
    return made;
}

unsigned random_below(unsigned bound) {
    static unsigned short seed[3] = {20, 26, 12};
    return (unsigned)nrand48(seed) % bound;
}

char random_letter(const char *letters) {
    return letters[random_below(strlen(letters))];
}

// The folder of the last file store that was made.
static char *directory;

static void remove_files(void) {
    const char *const suffixes[] = {"", "-wal", "-shm"};
    EACH(suffix, suffixes)
        unlink(text("%s/games.db%s", directory, *suffix));
    rmdir(directory);
}

static const char *empty_file(void) {
    if (directory)
        remove_files();
    else
        atexit(remove_files);
    directory = mkdtemp(text("/tmp/bridge-test-XXXXXX"));
    assert_non_null(directory);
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
    if (strcmp(kind, "file") == 0)
        return empty_file();
    return empty_database(kind);
}
