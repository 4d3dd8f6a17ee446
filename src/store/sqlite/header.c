#include "header.h"

#include <string.h>
#include <unistd.h>

enum { WRITE_VERSION_OFFSET = 18, APPLICATION_ID_OFFSET = 68, LONGEST_FIELD = 16 };

static bool has_bytes(int descriptor, off_t offset, const char *expected) {
    char found[LONGEST_FIELD];
    size_t size = strlen(expected);
    if (pread(descriptor, found, size, offset) != (ssize_t)size)
        return false;
    return memcmp(found, expected, size) == 0;
}

bool header_is_empty(int descriptor) {
    char byte;
    return pread(descriptor, &byte, 1, 0) == 0;
}

bool header_is_ours(int descriptor) {
    return has_bytes(descriptor, 0, "SQLite format 3") &&
           has_bytes(descriptor, APPLICATION_ID_OFFSET, "BRDG");
}

bool header_is_wal_mode(int descriptor) {
    return has_bytes(descriptor, WRITE_VERSION_OFFSET, "\x02");
}

bool header_is_log(int descriptor) {
    return has_bytes(descriptor, 0, "\x37\x7F\x06") || header_is_empty(descriptor);
}
