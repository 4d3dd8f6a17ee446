// A store's secret can change while it is served, so threads reach it through these.
#pragma once

#include "store.h"

void secret_copy(Store *store, uint8_t secret[static SECRET_SIZE]);
// Takes up the secret that the database holds now. If that is a change, it logs one line and
// returns true.
bool secret_follow(Store *store, const uint8_t secret[static SECRET_SIZE]);
