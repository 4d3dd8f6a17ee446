// SIGTERM and SIGINT. Process 1 gets no default action for them, so every stage has a handler.
#pragma once

// From now on, either ends the process at once with status 0: nothing is in flight yet.
void signals_exit_at_once(void);
// From now on, either makes the returned descriptor readable. It is -1 on failure.
int signals_request_stop(void);
// Says that every request has been answered, so that a store that hangs as it closes is no failure.
void signals_note_drained(void);
