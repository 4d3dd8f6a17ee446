// What a file's first bytes say. Merely opening someone else's database with SQLite can change it,
// so these are read directly. https://www.sqlite.org/fileformat.html describes them.
#pragma once

#include <stdbool.h>

bool header_is_empty(int descriptor);
// Returns whether the file is an SQLite database with our application's id.
bool header_is_ours(int descriptor);
// Returns whether the file is in WAL mode. A served store is, and a backup is not.
bool header_is_wal_mode(int descriptor);
// Returns whether a -wal file is empty, or starts as a WAL does.
bool header_is_wal(int descriptor);

// SQLite reads a last page that has been cut short as if it ended in zeros. This logs one line and
// returns false if the file has lost or gained bytes. It is only for a file that has no WAL and no
// journal, either of which may be about to change its size.
bool header_check_size(int descriptor, const char *name);
