#pragma once

#include "link.h"

// Creates the tables if they are missing, and checks their format. Logs one line if it fails.
bool pg_format_prepare(Link *link);
