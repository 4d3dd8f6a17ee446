// Runs the real executable, which is $GAME in the shell commands given here.
#pragma once

#include "test.h"

#include <sys/types.h>

typedef struct {
    pid_t pid;
    int out, err; // descriptors of all that it has written
} Process;

typedef struct {
    int status; // 128 and up for a signal
    const char *out, *err;
} Finished;

Process process_start(const char *command, const char *input, size_t input_size);
Finished process_wait(Process process);
const char *process_read(int descriptor);
Finished run(const char *command, const char *input);

// The one server that a test talks to.
extern Process server;
extern int server_port;

// Waits for the command's ready line, which it returns.
const char *start_server_by(const char *command);
// On a free port and an empty store, with presets, metrics, four threads and no rate limit.
void start_server(const char *flags);
// Returns once SIGSTOP has taken effect.
void freeze_server(void);
// As cmocka fixtures. Stopping checks for exit status 0, which a sanitizer's report changes.
int start_usual_server(void **state);
int stop_server(void **state);

#define SERVER_TEST(name) cmocka_unit_test_setup_teardown(name, start_usual_server, stop_server)
#define OWN_SERVER_TEST(name) cmocka_unit_test_teardown(name, stop_server)
