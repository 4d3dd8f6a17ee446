#include "header.h"

#include "common/log.h"

#include <endian.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PAGE_SIZE_OFFSET = 16,
    WRITE_VERSION_OFFSET = 18,
    PAGE_COUNT_OFFSET = 28,
    APPLICATION_ID_OFFSET = 68,
    LONGEST_FIELD = 16,
};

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

bool header_is_wal(int descriptor) {
    return has_bytes(descriptor, 0, "\x37\x7F\x06") || header_is_empty(descriptor);
}

// Returns -1 if the header cannot be read.
static int64_t stated_size(int descriptor) {
    uint16_t page_size;
    uint32_t page_count;
    if (pread(descriptor, &page_size, sizeof page_size, PAGE_SIZE_OFFSET) != sizeof page_size)
        return -1;
    if (pread(descriptor, &page_count, sizeof page_count, PAGE_COUNT_OFFSET) != sizeof page_count)
        return -1;
    // The largest size does not fit the field, and is written as 1.
    int64_t bytes_per_page = be16toh(page_size) == 1 ? 65536 : be16toh(page_size);
    return bytes_per_page * be32toh(page_count);
}

bool header_check_size(int descriptor, const char *name) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || status.st_size != stated_size(descriptor))
        return log_error("the store %s is damaged: its size is not the one that its header gives",
                         name);
    return true;
}
