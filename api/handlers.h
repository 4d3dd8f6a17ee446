// The halves that the route table names.
#pragma once

#include "api.h"

// games.c
Problem prepare_create(Api *api, Exchange *exchange, Members *members);
Problem prepare_move(Api *api, Exchange *exchange, Members *members);
Problem prepare_command(Api *api, Exchange *exchange, Members *members);
Problem prepare_read(Api *api, Exchange *exchange, Members *members);
Problem prepare_delete(Api *api, Exchange *exchange, Members *members);
Problem answer_game(Api *api, Exchange *exchange, Reply *reply);

// service.c
Problem answer_preflight(Api *api, Exchange *exchange, Reply *reply);
Problem answer_health(Api *api, Exchange *exchange, Reply *reply);
Problem answer_ready(Api *api, Exchange *exchange, Reply *reply);
Problem answer_metrics(Api *api, Exchange *exchange, Reply *reply);

// files.c
Problem answer_openapi(Api *api, Exchange *exchange, Reply *reply);
Problem answer_page(Api *api, Exchange *exchange, Reply *reply);
Problem answer_asset(Api *api, Exchange *exchange, Reply *reply);
