// Each thread runs its own daemon in its own loop, so that every call on a daemon is on one thread.
// libmicrohttpd's internal thread is no alternative: it stalls when exactly 128 or 256 sockets are
// ready, and its timeout counts only idle time, which a trickling client never has.
#include "worker.h"

#include "bridge/clock.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define PATROL_INTERVAL (250 * MILLISECOND)
#define SHORT_TIMEOUT (2 * SECOND)     // to overflow, to linger, and to finish in a stop
#define IDLE_GRACE (100 * MILLISECOND) // in a stop, for a request that is already on the wire

// The wake-up is written under the lock, so that the thread cannot end and close it in between.
void worker_post(Connection *connection) {
    Worker *worker = connection->worker;
    pthread_mutex_lock(&worker->lock);
    connection->next_in_inbox = worker->inbox;
    worker->inbox = connection;
    if (!connection->next_in_inbox)
        eventfd_write(worker->wakeup, 1);
    pthread_mutex_unlock(&worker->lock);
}

void worker_restart_clock(Connection *connection) {
    int64_t timeout = connection->worker->api->config->timeout * SECOND;
    if (timeout > SHORT_TIMEOUT && connection->overflow)
        timeout = SHORT_TIMEOUT;
    connection->deadline = clock_ticks() + timeout;
}

void worker_adopt(Worker *worker, Connection *connection) {
    connection->worker = worker;
    worker->load++;
    worker->api->metrics.connections++;
    worker_post(connection);
}

static void forget(Worker *worker, Connection *connection) {
    free(connection);
    worker->load--;
    worker->api->metrics.connections--;
}

static void end_connection(Worker *worker, Connection *connection) {
    LIST_REMOVE(connection, siblings);
    forget(worker, connection);
}

static void on_connection(void *context, struct MHD_Connection *handle, void **state,
                          enum MHD_ConnectionNotificationCode code) {
    Worker *worker = context;
    Connection *connection = code == MHD_CONNECTION_NOTIFY_STARTED ? worker->arriving : *state;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        worker->arriving = NULL;
        connection->handle = handle;
        *state = connection;
        LIST_INSERT_HEAD(&worker->connections, connection, siblings);
    } else if (connection->exchange.request.too_large &&
               closing_linger(&worker->closing, connection)) {
        connection->deadline = clock_ticks() + SHORT_TIMEOUT;
    } else {
        end_connection(worker, connection);
    }
}

static void open_connection(Worker *worker, Connection *connection) {
    closing_watch(&worker->closing, connection->socket);
    worker_restart_clock(connection);
    worker->arriving = connection;
    bool taken =
        MHD_add_connection(worker->daemon, connection->socket,
                           (struct sockaddr *)&connection->address, connection->address_size);
    if (taken && worker->arriving) // 0.9.75 starts a connection at once, and 1.0 in its next run
        MHD_run(worker->daemon);
    if (worker->arriving) // refused, and its socket closed
        forget(worker, worker->arriving);
}

static void read_inbox(Worker *worker) {
    eventfd_read(worker->wakeup, &(eventfd_t){0});
    pthread_mutex_lock(&worker->lock);
    Connection *connection = worker->inbox;
    worker->inbox = NULL;
    pthread_mutex_unlock(&worker->lock);
    for (Connection *next; connection; connection = next) {
        next = connection->next_in_inbox;
        if (connection->stage == STAGE_WAITING) {
            connection->stage = STAGE_ANSWERING;
            MHD_resume_connection(connection->handle);
        } else {
            open_connection(worker, connection);
        }
    }
}

static void shorten_for_stop(Connection *connection, int64_t now) {
    if (connection->stage == STAGE_IDLE && now > connection->worker->stopped_at + IDLE_GRACE)
        connection->deadline = 0;
    else if (connection->deadline > now + SHORT_TIMEOUT)
        connection->deadline = now + SHORT_TIMEOUT;
}

static void patrol(Worker *worker, int64_t now) {
    Connection *connection;
    closing_notice_hangups(&worker->closing);
    LIST_FOREACH(connection, &worker->connections, siblings) {
        if (worker->stopped_at)
            shorten_for_stop(connection, now);
        if (now > connection->deadline && connection->stage != STAGE_WAITING)
            shutdown(connection->socket, SHUT_RDWR); // its reader sees that, and closes it
    }
}

static int64_t patrol_interval(const Worker *worker) {
    return worker->stopped_at ? IDLE_GRACE / 4 : PATROL_INTERVAL;
}

static int patience_of(const Worker *worker) {
    MHD_UNSIGNED_LONG_LONG timeout;
    if (MHD_get_timeout(worker->daemon, &timeout) == MHD_YES)
        return 0; // it has no timeouts of its own, so it has work to do
    return worker->load > 0 ? (int)(patrol_interval(worker) / MILLISECOND) : -1;
}

// MHD_stop_daemon aborts on a suspended connection and drops unsent replies, so the loop goes on
// until every connection has closed.
static void *run(void *context) {
    Worker *worker = context;
    struct pollfd sources[] = {
        {worker->wakeup, POLLIN, 0},
        {worker->closing.lingering, POLLIN, 0},
        {MHD_get_daemon_info(worker->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN, 0},
    };
    for (int64_t patrolled_at = 0; !worker->stopped_at || worker->load > 0;) {
        poll(sources, COUNT_OF(sources), patience_of(worker));
        if (sources[0].revents)
            read_inbox(worker);
        Connection *drained = sources[1].revents ? closing_drain(&worker->closing) : NULL;
        if (drained)
            end_connection(worker, drained);
        MHD_run(worker->daemon);
        int64_t now = clock_ticks();
        if (now - patrolled_at >= patrol_interval(worker)) {
            patrol(worker, now);
            patrolled_at = now;
        }
    }
    return NULL;
}

static void release(Worker *worker) {
    if (worker->daemon)
        MHD_stop_daemon(worker->daemon);
    responses_release(&worker->responses);
    closing_release(&worker->closing);
    close(worker->wakeup);
}

bool worker_start(Worker *worker, Api *api) {
    *worker = (Worker){.api = api,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .daemon = connection_start_daemon(on_connection, worker),
                       .wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    if (closing_init(&worker->closing) && worker->daemon && worker->wakeup >= 0 &&
        pthread_create(&worker->thread, NULL, run, worker) == 0)
        return true;
    release(worker);
    return false;
}

void worker_stop(Worker *worker) {
    worker->stopped_at = clock_ticks();
    eventfd_write(worker->wakeup, 1);
}

void worker_join(Worker *worker) {
    pthread_join(worker->thread, NULL);
    release(worker);
}
