// SIGTERM, SIGINT and SIGHUP. Process 1 gets no default action for them, so every stage of serving
// has a handler.
#pragma once

// Makes a closed pipe and a file-size limit errors that the writer sees, not signals.
void signals_ignore_write_errors(void);

// From now on, each ends the process at once with status 0: nothing is in flight yet.
void signals_install(void);
// From now on, each makes the returned descriptor readable. It is -1 on failure.
int signals_request_stop(void);
// Says that every request has been answered, so that a store that hangs as it closes is no failure.
void signals_note_drained(void);

// For a short job that must not be cut off: they have no effect until the process ends.
void signals_hold(void);
