// Cheap memory for the nodes of a JSON document that is being written. A game has about twenty of
// them, and malloc and free for those would add 8% to the instructions of a request.
#pragma once

// Makes cJSON allocate through this file. That holds for the whole process, so it is for the main
// program to call, before it starts a thread. Without it, the two calls below have no effect.
void arena_install(void);

// Between these two calls, this thread's new nodes come from its arena while there is room. They
// are deleted as usual, but by this thread, and before it opens its arena again.
void arena_open(void);
void arena_close(void);
