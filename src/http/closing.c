#include "closing.h"

#include "bridge/text.h"

#include <errno.h>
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

void closing_watch(const Closing *closing, int socket) {
    struct epoll_event hangup = {.events = EPOLLRDHUP | EPOLLONESHOT, .data.fd = socket};
    epoll_ctl(closing->hangups, EPOLL_CTL_ADD, socket, &hangup);
}

// Shutting down our reading side makes a new edge for libmicrohttpd, and loses no reply.
void closing_notice_hangups(const Closing *closing) {
    struct epoll_event events[256];
    int count;
    do {
        count = epoll_wait(closing->hangups, events, COUNT_OF(events), 0);
        for (int i = 0; i < count; i++)
            shutdown(events[i].data.fd, SHUT_RD);
    } while (count > 0);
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
    struct epoll_event event;
    if (epoll_wait(closing->lingering, &event, 1, 0) != 1)
        return NULL;
    return event.data.ptr;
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
