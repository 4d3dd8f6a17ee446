// libmicrohttpd's own timeout counts only idle time, which a trickling client never has. So the
// clocks are kept here, and a late connection is shut down; its reader sees that, and closes it.
#include "roster.h"

#include "bridge/clock.h"

#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#define SHORT_TIMEOUT (2 * SECOND)     // to linger, and to finish in a stop
#define IDLE_GRACE (100 * MILLISECOND) // for a request that is already on the wire
#define SLOW_REQUEST SECOND            // a client this slow may be evicted though it is sending

static void join(Connection *connection, Queue *queue) {
    if (connection->queue)
        TAILQ_REMOVE(connection->queue, connection, link);
    if ((connection->queue = queue)) {
        TAILQ_INSERT_TAIL(queue, connection, link);
        connection->since = clock_ticks();
    }
}

void roster_restart_clock(Connection *connection) {
    join(connection, &connection->roster->timed);
}

void roster_stop_clock(Connection *connection) {
    join(connection, NULL);
}

void roster_forget(Connection *connection) {
    roster_stop_clock(connection);
    connection->roster->load--;
    free(connection);
}

void roster_adopt(Roster *roster, Connection *connection) {
    closing_watch(&roster->closing, connection->socket);
    roster->arriving = connection;
    bool taken =
        MHD_add_connection(roster->daemon, connection->socket,
                           (struct sockaddr *)&connection->address, connection->address_size);
    if (taken && roster->arriving) // 0.9.75 starts a connection at once, and 1.0 in its next run
        MHD_run(roster->daemon);
    if (roster->arriving) // refused, and its socket closed
        roster_forget(connection);
}

void roster_notice(void *context, struct MHD_Connection *handle, void **state,
                   enum MHD_ConnectionNotificationCode code) {
    Roster *roster = context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *state = roster->arriving;
        roster->arriving->handle = handle;
        roster_restart_clock(roster->arriving);
        roster->arriving = NULL;
        return;
    }
    Connection *connection = *state;
    connection->handle = NULL;
    if (connection->stage == STAGE_ABANDONED)
        return;
    if (connection->request.too_large &&
        (connection->socket = closing_linger(&roster->closing, connection->socket, connection)) >=
            0)
        join(connection, &roster->lingering);
    else
        roster_forget(connection);
}

void roster_drain(Roster *roster) {
    Connection *connection = closing_readable(&roster->closing);
    if (connection && closing_drain(connection->socket))
        roster_forget(connection);
}

static void cut_off(Connection *connection) {
    shutdown(connection->socket, SHUT_RDWR);
    roster_stop_clock(connection);
}

static void cut_off_before(Queue *queue, int64_t since) {
    while (!TAILQ_EMPTY(queue) && TAILQ_FIRST(queue)->since < since)
        cut_off(TAILQ_FIRST(queue));
}

void roster_expire(Roster *roster, int64_t now) {
    int64_t stopped_at = roster->shared->stopped_at;
    closing_notice_hangups(&roster->closing);
    cut_off_before(&roster->lingering, now - SHORT_TIMEOUT);
    cut_off_before(&roster->timed, now - roster->shared->config.timeout * SECOND);
    if (!stopped_at || now < stopped_at + IDLE_GRACE)
        return;
    if (now > stopped_at + SHORT_TIMEOUT)
        cut_off_before(&roster->timed, now - SHORT_TIMEOUT);
    for (Connection *next, *connection = TAILQ_FIRST(&roster->timed); connection;
         connection = next) {
        next = TAILQ_NEXT(connection, link);
        if (connection->stage == STAGE_IDLE)
            cut_off(connection);
    }
}

// The kernel's figure for the silence includes the time in the listen queue, so that a crowd of
// silent clients there is cleared at once.
static bool is_idle(const Connection *connection) {
    struct tcp_info info = {0};
    int unread = 0;
    getsockopt(connection->socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    ioctl(connection->socket, FIONREAD, &unread);
    if (unread > 0 && connection->stage != STAGE_ANSWERING)
        return false;
    return (connection->stage != STAGE_ANSWERING &&
            info.tcpi_last_data_recv * MILLISECOND > IDLE_GRACE) ||
           clock_ticks() - connection->since > SLOW_REQUEST;
}

bool roster_evict(Roster *roster) {
    Connection *connection = TAILQ_FIRST(&roster->timed);
    for (int tries = 16; connection && tries > 0;
         tries--, connection = TAILQ_NEXT(connection, link))
        if (is_idle(connection)) {
            cut_off(connection);
            return true;
        }
    return false;
}
