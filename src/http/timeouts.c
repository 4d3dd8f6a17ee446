// libmicrohttpd's own timeout counts only idle time, which a trickling client never has. So the
// timers are kept here. A late connection is shut down, and its reader sees that and closes it.
#include "timeouts.h"
#include "worker.h"

#include "common/clock.h"

#include <netinet/tcp.h>
#include <sys/ioctl.h>

#define LINGER_TIMEOUT (2 * SECOND)
#define STOP_TIMEOUT (2 * SECOND)      // for a half-sent request, once the server is stopping
#define IDLE_GRACE (100 * MILLISECOND) // for a request that is already on the wire
#define SLOW_REQUEST SECOND            // A client this slow may be evicted while it is sending.

enum { EVICTION_CANDIDATES = 16 };

void timeouts_init(Timeouts *timeouts) {
    TAILQ_INIT(&timeouts->open);
    TAILQ_INIT(&timeouts->lingering);
}

void timeouts_stop(Connection *connection) {
    if (!connection->timer_queue)
        return;
    TAILQ_REMOVE(connection->timer_queue, connection, in_timer_queue);
    connection->timer_queue = NULL;
}

static void start_timer(Connection *connection, TimerQueue *queue) {
    timeouts_stop(connection);
    TAILQ_INSERT_TAIL(queue, connection, in_timer_queue);
    connection->timer_queue = queue;
    connection->timer_started_at = clock_ticks();
}

void timeouts_restart(Connection *connection) {
    start_timer(connection, &connection->worker->timeouts.open);
}

void timeouts_start_lingering(Connection *connection) {
    start_timer(connection, &connection->worker->timeouts.lingering);
}

int64_t timeouts_oldest_start(const Timeouts *timeouts) {
    const Connection *oldest = TAILQ_FIRST(&timeouts->open);
    return oldest ? oldest->timer_started_at : INT64_MAX;
}

static void cut_off(Connection *connection) {
    shutdown(connection->socket, SHUT_RDWR);
    timeouts_stop(connection);
}

static void cut_off_started_before(TimerQueue *queue, int64_t time) {
    while (!TAILQ_EMPTY(queue) && TAILQ_FIRST(queue)->timer_started_at < time)
        cut_off(TAILQ_FIRST(queue));
}

static void cut_off_those_without_request(TimerQueue *queue) {
    Connection *connection = TAILQ_FIRST(queue);
    while (connection) {
        Connection *next = TAILQ_NEXT(connection, in_timer_queue);
        if (connection->stage == STAGE_IDLE)
            cut_off(connection);
        connection = next;
    }
}

void timeouts_expire(Worker *worker, int64_t now) {
    Timeouts *timeouts = &worker->timeouts;
    cut_off_started_before(&timeouts->lingering, now - LINGER_TIMEOUT);
    cut_off_started_before(&timeouts->open, now - worker->shared->config.timeout * SECOND);

    int64_t stopped_at = worker->shared->stopped_at;
    if (stopped_at == 0)
        return;
    if (now >= stopped_at + IDLE_GRACE)
        cut_off_those_without_request(&timeouts->open);
    if (now > stopped_at + STOP_TIMEOUT)
        cut_off_started_before(&timeouts->open, now - STOP_TIMEOUT);
}

static bool has_unread_data(int socket) {
    int unread = 0;
    ioctl(socket, FIONREAD, &unread);
    return unread > 0;
}

// The kernel's figure includes the time in the listen queue, so that a crowd of silent clients
// there is cleared at once.
static int64_t time_since_last_data(int socket) {
    struct tcp_info info = {0};
    socklen_t size = sizeof info;
    getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size);
    return info.tcpi_last_data_recv * MILLISECOND;
}

static bool is_idle(const Connection *connection) {
    bool is_slow = clock_ticks() - connection->timer_started_at > SLOW_REQUEST;
    if (connection->stage == STAGE_ANSWERING)
        return is_slow;
    if (has_unread_data(connection->socket))
        return false;
    return is_slow || time_since_last_data(connection->socket) > IDLE_GRACE;
}

bool timeouts_evict(Timeouts *timeouts) {
    Connection *connection = TAILQ_FIRST(&timeouts->open);
    for (int tried = 0; connection && tried < EVICTION_CANDIDATES; tried++) {
        if (is_idle(connection)) {
            cut_off(connection);
            return true;
        }
        connection = TAILQ_NEXT(connection, in_timer_queue);
    }
    return false;
}
