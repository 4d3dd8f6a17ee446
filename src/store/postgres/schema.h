#pragma once

#include "link.h"

#include "bridge/record.h"

// Creates or upgrades the tables, checks their format, and reads the secret. Logs one line if it
// fails.
bool pg_format_prepare(Link *link, uint8_t secret[static SECRET_SIZE]);
