// What backup and restore share. The one kind of archive is an ordinary file store, whichever store
// it came from.
#pragma once

#include "../record.h"

typedef struct {
    int64_t games;
    int64_t expired;  // those of them that have expired
    int64_t left_out; // others, which no play could have led to
} GameCounts;

void archive_count_game(GameCounts *counts, const Record *record);
// Logs one line, such as "restored 3 games (1 expired) from FILE to STORE".
void archive_report(const char *verb, GameCounts counts, const char *from, const char *to);

// Logs one line and returns false if a command's FILE is a stream, or a database's address. An
// address may hold a password, and so must never reach a message.
bool archive_check_file_name(const char *file);
