#include "closing.h"

#include "bridge/text.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

bool closing_init(Closing *closing) {
    *closing = (Closing){epoll_create1(EPOLL_CLOEXEC), epoll_create1(EPOLL_CLOEXEC)};
    return closing->hangups >= 0 && closing->lingering >= 0;
}

void closing_release(const Closing *closing) {
    close(closing->hangups);
    close(closing->lingering);
}

void closing_watch(const Closing *closing, int socket) {
    struct epoll_event hangup = {EPOLLRDHUP | EPOLLONESHOT, {.fd = socket}};
    epoll_ctl(closing->hangups, EPOLL_CTL_ADD, socket, &hangup);
}

void closing_notice_hangups(const Closing *closing) {
    struct epoll_event events[256];
    for (int count; (count = epoll_wait(closing->hangups, events, COUNT_OF(events), 0)) > 0;)
        while (count-- > 0)
            shutdown(events[count].data.fd, SHUT_RD); // makes a new edge, and loses no reply
}

int closing_linger(const Closing *closing, int socket, void *owner) {
    // The watch would outlive the old descriptor, whose number is soon another client's.
    epoll_ctl(closing->hangups, EPOLL_CTL_DEL, socket, NULL);
    int copy = dup(socket);
    struct epoll_event data = {EPOLLIN, {.ptr = owner}};
    if (epoll_ctl(closing->lingering, EPOLL_CTL_ADD, copy, &data) == 0)
        return copy;
    close(copy);
    return -1;
}

void *closing_readable(const Closing *closing) {
    struct epoll_event event;
    return epoll_wait(closing->lingering, &event, 1, 0) == 1 ? event.data.ptr : NULL;
}

bool closing_drain(int socket) {
    char discarded[64 * 1024];
    ssize_t size = recv(socket, discarded, sizeof discarded, 0);
    if (size > 0 || (size < 0 && errno == EAGAIN))
        return false;
    close(socket);
    return true;
}
