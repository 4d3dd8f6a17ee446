// Reads one snapshot of a database of any released format, while people play. It changes nothing.
// Each function logs one line and returns false if it fails.
#pragma once

#include "../record.h"
#include "connection.h"

typedef struct {
    PgConnection connection;
    char name[PG_NAME_SIZE];
    int version;
    uint8_t secret[SECRET_SIZE]; // It is a random one if the format has none.
    int64_t games;
    int64_t impossible; // the games that have been left out, because no play could have led to them
} PgExport;

// It returns false to stop, after it has logged one line.
typedef bool TakeRecord(void *context, const Record *record);

// Either way, it needs pg_export_end.
bool pg_export_begin(PgExport *export, const char *url);
bool pg_export_games(PgExport *export, TakeRecord *take, void *context);
void pg_export_end(PgExport *export);
