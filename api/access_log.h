#pragma once

#include "exchange.h"

// The method as the log names it, in text that lasts.
const char *access_log_method(const char *method);
// Writes one JSON line to standard output, or counts it as dropped if that would have to wait.
void access_log_write(const Exchange *exchange, Problem problem, int64_t microseconds);
