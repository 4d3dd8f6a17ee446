// The API without its sockets: a plain request in, a plain reply out.
#pragma once

#include "exchange.h"

// Logs one line and returns NULL if out of memory.
Api *api_create(const ServerConfig *config, Store *store);
void api_free(Api *api);

// The handler of http/http.h. The context is the Api, and the state an Exchange.
HttpProgress api_handle(void *context, Request *request, void *state, Reply *reply);
