// Replies as libmicrohttpd's responses. Making one and its headers takes sixteen allocations, more
// work than playing the move and printing the game, so each thread keeps the responses that held a
// game, and writes the next game of the same length into them.
#pragma once

#include "reply.h"

#include <microhttpd.h>

typedef struct {
    struct MHD_Response *handle;
    bool reusable;
    Header headers[HEADER_LIMIT];
    size_t header_count;
    size_t body_size;
    char body[];
} Response;

// By the length of the body. Starts zeroed.
typedef struct {
    Response *spare[JSON_LIMIT];
} Responses;

// NULL if out of memory.
Response *responses_take(Responses *responses, const Reply *reply);
// Only once libmicrohttpd has finished sending it.
void responses_give_back(Responses *responses, Response *response);
void responses_release(Responses *responses);
