// Reading every game of a file, as a server would before it served it. Each function logs one line
// and returns false if it fails.
#pragma once

#include "source.h"

// These follow source_check_structure, and add to `counts`.

// Checks the source's own games. An impossible one is refused.
bool check_source_games(const Source *source, GameCounts *counts);

// Checks that the file which source_copy has made has the secret and all the games. The source may
// have been closed.
bool check_copy(const Source *source, const char *path, GameCounts *counts,
                OnImpossible *on_impossible);
