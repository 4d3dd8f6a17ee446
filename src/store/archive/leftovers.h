// The files that a backup or a restore would leave behind if a signal ended it now. Each path must
// last until NULL is noted in its place.
#pragma once

// Notes a file that is being written, and SQLite's journal for it.
void leftovers_note_partial(const char *path, const char *journal_path);
// Notes an empty file that holds a new store's lock.
void leftovers_note_placeholder(const char *path);

// This is safe in a signal's handler.
void leftovers_remove(void);
