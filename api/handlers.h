// The handlers of the route table. Each is in the file that its name starts with.
#pragma once

#include "exchange.h"

Handler games_create;
Handler games_move;
Handler games_retry_or_quit;
Handler games_read;
Handler games_delete;

Handler watching_make_token;
Handler watching_watch;

Handler service_show_health;
Handler service_show_readiness;
Handler service_show_metrics;

Handler pages_show_welcome_or_game;
Handler pages_show_game;
Handler pages_show_docs;

Handler files_show_openapi;
Handler files_show_asset;
Handler files_show_lasting_asset;
