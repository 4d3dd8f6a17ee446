// The stored format, which README.md in this folder describes. Each database's schema.c has a
// migration for each version, and its rows.c binds and reads the columns in the order given here.
#pragma once

enum { FORMAT_VERSION = 2, FIRST_FORMAT_WITH_SECRET = 2 };

typedef enum {
    COLUMN_ID,
    COLUMN_STATUS,
    COLUMN_STEPPED,
    COLUMN_ATTEMPTS,
    COLUMN_VERSION,
    COLUMN_EXPIRES_AT,
    COLUMN_SALT,
    COLUMN_BRIDGE,
    COLUMN_PRESET,
    COLUMN_SEEDED,
    COLUMN_FALLS,
    COLUMN_COUNT,
} Column;
