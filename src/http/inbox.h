// How other threads give an HTTP thread something to do.
#pragma once

#include <pthread.h>
#include <stdbool.h>

typedef enum {
    TASK_ADOPT, // a Connection that has just been accepted
    TASK_WAKE,  // a Connection whose handler is to be entered again
    TASK_EVICT, // an Eviction
} TaskKind;

// The first member of what it is about.
typedef struct Task Task;
struct Task {
    TaskKind kind;
    Task *next;
};

typedef struct {
    int bell; // an eventfd, readable while there are tasks; -1 if it could not be made
    pthread_mutex_t lock;
    Task *first, **end;
} Inbox;

void inbox_init(Inbox *inbox);
void inbox_post(Inbox *inbox, Task *task, TaskKind kind);
// Takes them all, oldest first.
Task *inbox_take(Inbox *inbox);
