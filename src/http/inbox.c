#include "inbox.h"

#include <sys/eventfd.h>

void inbox_init(Inbox *inbox) {
    *inbox = (Inbox){eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), PTHREAD_MUTEX_INITIALIZER,
                     .end = &inbox->first};
}

// The bell is rung under the lock, so that the thread cannot end and close it in between.
void inbox_post(Inbox *inbox, Task *task, TaskKind kind) {
    *task = (Task){.kind = kind};
    pthread_mutex_lock(&inbox->lock);
    if (!inbox->first)
        eventfd_write(inbox->bell, 1);
    *inbox->end = task;
    inbox->end = &task->next;
    pthread_mutex_unlock(&inbox->lock);
}

Task *inbox_take(Inbox *inbox) {
    pthread_mutex_lock(&inbox->lock);
    eventfd_read(inbox->bell, &(eventfd_t){0});
    Task *tasks = inbox->first;
    inbox->first = NULL;
    inbox->end = &inbox->first;
    pthread_mutex_unlock(&inbox->lock);
    return tasks;
}
