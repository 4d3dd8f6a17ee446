// A request's headers and its reply's share one pool of memory. libmicrohttpd takes any request
// that fits, and closes the connection without a word if the reply then does not. By that time a
// move has been made, so such a request is refused before its handler sees it.
#pragma once

#include <microhttpd.h>
#include <stdbool.h>

// Returns whether a pool of that size has room for any reply, beside this request.
bool header_room_is_enough(struct MHD_Connection *handle, size_t pool_size);
// Sends a 431, after which the connection must be closed.
void header_room_refuse(int socket);
