// The HTTP server.
#pragma once

#include "store/store.h"

typedef struct {
    char **items;
    size_t count;
} TextList;

typedef struct {
    const char *host;
    int port;
    int threads;
    int max_connections;
    int max_header_size; // in bytes
    int timeout;         // in seconds
    int create_rate;
    int trust_proxy;
    TextList cors_origins; // empty allows any
    bool access_log;
    bool metrics;
    bool allow_preset;
} ServerConfig;

// Serves on `listener`, and sweeps the store, until the descriptor `stop` is readable. Then it
// closes the listener, answers what is in flight and returns. False if it could not start.
bool server_run(const ServerConfig *config, Store *store, int listener, int stop);

// Whether the server there answers /healthz. Logs one line if not.
bool server_is_healthy(const char *host, int port);
