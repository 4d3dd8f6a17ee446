#include "process.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

Process server;
int server_port;

Process process_start(const char *command, const char *input, size_t input_size) {
    int in = memfd_create("in", MFD_CLOEXEC);
    assert_int_equal(pwrite(in, input, input_size, 0), input_size);
    Process process = {.out = memfd_create("out", MFD_CLOEXEC),
                       .err = memfd_create("err", MFD_CLOEXEC)};
    // The developer's own settings must not reach the program.
    const char *script =
        text("unset PORT DATABASE_URL $(env | grep -o '^BRIDGE_[A-Z_]*'); exec env %s", command);
    process.pid = fork();
    if (process.pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(in, STDIN_FILENO);
        dup2(process.out, STDOUT_FILENO);
        dup2(process.err, STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", script, NULL);
        _exit(127);
    }
    close(in);
    return process;
}

const char *process_read(int descriptor) {
    struct stat status;
    assert_int_equal(fstat(descriptor, &status), 0);
    char *all = keep(calloc(status.st_size + 1, 1));
    assert_int_equal(pread(descriptor, all, status.st_size, 0), status.st_size);
    return all;
}

Finished process_wait(Process process) {
    int status;
    assert_int_equal(waitpid(process.pid, &status, 0), process.pid);
    Finished finished = {
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = process_read(process.out),
        .err = process_read(process.err),
    };
    close(process.out);
    close(process.err);
    return finished;
}

Finished run(const char *command, const char *input) {
    return process_wait(process_start(command, input, strlen(input)));
}

const char *start_server_by(const char *command) {
    server = process_start(command, "", 0);
    for (int tries = 0; tries < 10000; tries++) {
        // The ready line has "http://HOST:PORT from STORE" in it.
        const char *log = process_read(server.err);
        const char *after_port = strstr(log, " from ");
        if (after_port && strchr(after_port, '\n')) {
            const char *colon = memrchr(log, ':', after_port - log);
            server_port = (int)strtol(colon + 1, NULL, 10);
            return log;
        }
        if (strstr(log, "[ERROR]"))
            break;
        usleep(2000);
    }
    fail_msg("the server did not start: %s", process_read(server.err));
    return "";
}

void start_server(const char *flags) {
    start_server_by(text("\"$GAME\" serve --port 0 --store '%s' --threads 4 --allow-preset "
                         "--create-rate 0 --metrics %s",
                         empty_store(), flags));
}

void freeze_server(void) {
    kill(server.pid, SIGSTOP);
    assert_int_equal(waitpid(server.pid, NULL, WUNTRACED), server.pid);
}

int start_usual_server(void **state) {
    start_server("");
    return 0;
}

int stop_server(void **state) {
    Process stopped = server;
    if (!stopped.pid)
        return 0;
    server.pid = 0;
    kill(stopped.pid, SIGCONT);
    kill(stopped.pid, SIGTERM);
    Finished finished = process_wait(stopped);
    if (finished.status != 0)
        fail_msg("the server exited with %d: %s", finished.status, finished.err);
    return 0;
}
