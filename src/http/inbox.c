#include "inbox.h"

#include <sys/eventfd.h>

bool inbox_init(Inbox *inbox) {
    *inbox = (Inbox){.lock = PTHREAD_MUTEX_INITIALIZER};
    inbox->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return inbox->bell >= 0;
}

// The bell is rung under the lock, so that the worker cannot end and close it in between.
void inbox_post(Inbox *inbox, Task *task, TaskKind kind) {
    *task = (Task){.kind = kind};
    pthread_mutex_lock(&inbox->lock);
    if (inbox->first) {
        inbox->last->next = task;
    } else {
        inbox->first = task;
        eventfd_write(inbox->bell, 1);
    }
    inbox->last = task;
    pthread_mutex_unlock(&inbox->lock);
}

Task *inbox_take(Inbox *inbox) {
    eventfd_t rings;
    pthread_mutex_lock(&inbox->lock);
    eventfd_read(inbox->bell, &rings);
    Task *tasks = inbox->first;
    inbox->first = NULL;
    pthread_mutex_unlock(&inbox->lock);
    return tasks;
}
