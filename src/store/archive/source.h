// A file store that is opened only to be read. Nothing in it or beside it changes, and its format
// is not upgraded. Each function logs one line and returns false if it fails.
#pragma once

#include "../sqlite/rows.h"
#include "archive.h"

#include <limits.h>

typedef struct {
    Sqlite db;
    int descriptor;
    char path[PATH_MAX];
    bool is_served; // A server holds the file.

    // source_check_structure sets these.
    int version;
    int64_t rows;
} Source;

// Either way, it needs source_close.
bool source_open(Source *source, const char *location, const char *name);
void source_close(Source *source);

// Checks the format's version, the file's pages and the secret. check.h has the check of the games.
bool source_check_structure(Source *source);
// This follows that check. A format that has no secret is given a random one.
bool source_read_secret(const Source *source, uint8_t secret[static SECRET_SIZE]);
// Copies one snapshot, in the format that it has, into an empty file.
bool source_copy(Source *source, const char *path);
