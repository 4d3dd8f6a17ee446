// Hands a handler's reply to libmicrohttpd.
#pragma once

#include "http.h"

#include <microhttpd.h>

// This takes over `reply->allocated`. It returns false if the reply cannot be sent whole.
bool response_queue(struct MHD_Connection *handle, const Reply *reply);
