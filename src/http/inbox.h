// How other threads give a worker something to do.
#pragma once

#include <pthread.h>
#include <stdbool.h>

typedef enum {
    TASK_ADOPT, // a Connection that has just been accepted
    TASK_WAKE,  // a Connection whose handler is to be entered again
    TASK_EVICT, // an Eviction
} TaskKind;

// A task is the first member of the struct that it is about.
typedef struct Task Task;
struct Task {
    TaskKind kind;
    Task *next;
};

typedef struct {
    int bell; // an eventfd, which is readable while there are tasks
    pthread_mutex_t lock;
    Task *first;
    Task *last;
} Inbox;

// Returns false if the process is out of descriptors.
bool inbox_init(Inbox *inbox);
void inbox_post(Inbox *inbox, Task *task, TaskKind kind);
// Takes all the tasks, oldest first.
Task *inbox_take(Inbox *inbox);
