// The stop signals are SIGTERM, SIGINT and SIGHUP. Process 1 gets no default action for them, so
// every command has a handler, and so does every stage of serving.
#pragma once

// Makes a closed pipe and a file-size limit errors that the writer sees, not signals.
void signals_ignore_write_errors(void);

// From now on, a stop signal ends the process at once, with status 0. This is for the start, when
// nothing is in flight.
void signals_exit_on_stop(void);
// From now on, a stop signal makes the returned descriptor readable instead. It is -1 on failure.
int signals_open_stop_descriptor(void);
// After this, a store that hangs as it closes no longer makes the stop a failure.
void signals_note_all_answered(void);

// This is for every command but serve. From now on, a stop signal removes any file that is half
// written, and ends the process.
void signals_abandon_on_stop(void);
