#pragma once

#include <stdbool.h>

// Logs "cannot ACTION NAME", with errno's cause, and returns false. If permission was denied, the
// line also says who owns the path, who this process runs as, and what to do.
bool access_refuse(const char *action, const char *path, const char *name);
