#pragma once

#include "api.h"

// Writes one JSON line to standard output, or counts it as dropped if that would have to wait.
void access_log_write(Api *api, const Exchange *exchange, int status, int64_t microseconds);
