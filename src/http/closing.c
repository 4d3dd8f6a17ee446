#include "closing.h"

#include <errno.h>
#include <stddef.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

bool closing_init(Closing *closing) {
    closing->hangups = epoll_create1(EPOLL_CLOEXEC);
    closing->lingering = epoll_create1(EPOLL_CLOEXEC);
    return closing->hangups >= 0 && closing->lingering >= 0;
}

void closing_release(const Closing *closing) {
    close(closing->hangups);
    close(closing->lingering);
}

void closing_watch(const Closing *closing, int socket, void *owner) {
    struct epoll_event hangup = {.events = EPOLLRDHUP | EPOLLONESHOT, .data.ptr = owner};
    epoll_ctl(closing->hangups, EPOLL_CTL_ADD, socket, &hangup);
}

static void *next_owner(int set) {
    struct epoll_event event;
    if (epoll_wait(set, &event, 1, 0) != 1)
        return NULL;
    return event.data.ptr;
}

void *closing_next_hangup(const Closing *closing) {
    return next_owner(closing->hangups);
}

int closing_linger(const Closing *closing, int socket, void *owner) {
    // The watch would outlive the old descriptor, whose number is soon another client's.
    epoll_ctl(closing->hangups, EPOLL_CTL_DEL, socket, NULL);
    int copy = dup(socket);
    struct epoll_event readable = {.events = EPOLLIN, .data.ptr = owner};
    if (epoll_ctl(closing->lingering, EPOLL_CTL_ADD, copy, &readable) != 0) {
        close(copy);
        return -1;
    }
    return copy;
}

void *closing_readable(const Closing *closing) {
    return next_owner(closing->lingering);
}

bool closing_drain(int socket) {
    char discarded[64 * 1024];
    ssize_t size = recv(socket, discarded, sizeof discarded, 0);
    bool may_have_more = size > 0 || (size < 0 && errno == EAGAIN);
    if (may_have_more)
        return false;
    close(socket);
    return true;
}
