// The command line and the environment.
#pragma once

#include "api/server.h"
#include "common/problem.h"

#include <stdio.h>

typedef enum {
    COMMAND_SERVE,
    COMMAND_PLAY,
    COMMAND_HEALTH,
    COMMAND_BACKUP,
    COMMAND_RESTORE,
    COMMAND_HELP,
    COMMAND_VERSION,
    COMMAND_COUNT,
} Command;

typedef struct {
    Command command;
    ServerConfig server;
    StoreConfig store;
    Language language;
    Bridge preset;
    const char *file; // the command's FILE
    bool no_metrics;
    bool replace;
    bool quiet;
    TextList texts; // what the members above point into
} Options;

// Logs one line and returns false on a usage error. Either way, it needs options_release.
bool options_read(Options *options, char **arguments);
void options_release(Options *options);
void options_print_help(FILE *out);
