// Each thread runs its own daemon in its own loop, so that every call on a daemon is on one thread.
// libmicrohttpd's internal thread is no alternative: it stalls when exactly 128 or 256 sockets are
// ready.
#include "worker.h"

#include "common/clock.h"

#include <poll.h>
#include <semaphore.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { AT_ONCE_MS = 0, WAITING_INTERVAL_MS = 1, EXPIRY_INTERVAL_MS = 50, NO_TIMEOUT = -1 };

enum { SOURCE_INBOX, SOURCE_LINGERING, SOURCE_DAEMON, SOURCE_COUNT };

typedef struct {
    Task task;
    bool evicted;
    sem_t done;
} Eviction;

void worker_adopt(Worker *worker, Connection *connection) {
    connection->worker = worker;
    worker->connection_count++;
    inbox_post(&worker->inbox, &connection->task, TASK_ADOPT);
}

bool worker_evict(Worker *worker) {
    Eviction eviction;
    sem_init(&eviction.done, 0, 0);
    inbox_post(&worker->inbox, &eviction.task, TASK_EVICT);
    while (sem_wait(&eviction.done) != 0)
        continue; // A signal has interrupted the wait.
    return eviction.evicted;
}

static void evict(Worker *worker, Eviction *eviction) {
    eviction->evicted = timeouts_evict(&worker->timeouts);
    MHD_run(worker->daemon); // This closes the socket.
    worker->oldest_timer_start = timeouts_oldest_start(&worker->timeouts);
    sem_post(&eviction->done);
}

static void do_task(Worker *worker, Task *task) {
    switch (task->kind) {
    case TASK_ADOPT:
        connection_adopt((Connection *)task);
        break;
    case TASK_WAKE:
        connection_wake((Connection *)task);
        break;
    case TASK_EVICT:
        evict(worker, (Eviction *)task);
        break;
    }
}

static void empty_inbox(Worker *worker) {
    Task *task = inbox_take(&worker->inbox);
    while (task) {
        Task *next = task->next; // Doing a task can free it.
        do_task(worker, task);
        task = next;
    }
}

static void drain_lingering(Worker *worker) {
    Connection *connection = closing_readable(&worker->closing);
    if (connection)
        connection_drain(connection);
}

static void note_hangups(Worker *worker) {
    Connection *connection = closing_next_hangup(&worker->closing);
    while (connection) {
        connection_note_hangup(connection);
        connection = closing_next_hangup(&worker->closing);
    }
}

// The daemon has no timeouts, so any that it reports means work to do. But it counts a handler that
// waits as work, and then only a run that moved nothing on shows that there is none.
static int poll_timeout_ms(const Worker *worker) {
    MHD_UNSIGNED_LONG_LONG timeout;
    bool reports_work = MHD_get_timeout(worker->daemon, &timeout) == MHD_YES;
    if (reports_work) {
        bool only_waits = worker->waiting_count > 0 && !worker->has_progressed;
        return only_waits ? WAITING_INTERVAL_MS : AT_ONCE_MS;
    }
    return worker->connection_count > 0 ? EXPIRY_INTERVAL_MS : NO_TIMEOUT;
}

// MHD_stop_daemon aborts on a suspended connection and drops unsent replies, so the loop goes on
// until every connection has closed.
static void *run_worker(void *context) {
    Worker *worker = context;
    int daemon_events = MHD_get_daemon_info(worker->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    struct pollfd sources[SOURCE_COUNT] = {
        [SOURCE_INBOX] = {.fd = worker->inbox.bell, .events = POLLIN},
        [SOURCE_LINGERING] = {.fd = worker->closing.lingering, .events = POLLIN},
        [SOURCE_DAEMON] = {.fd = daemon_events, .events = POLLIN},
    };
    int64_t next_expiry_at = 0;
    while (worker->shared->stopped_at == 0 || worker->connection_count > 0) {
        poll(sources, SOURCE_COUNT, poll_timeout_ms(worker));
        int64_t now = clock_ticks();
        worker->run_started_at = now;
        worker->has_progressed = false;
        if (sources[SOURCE_INBOX].revents)
            empty_inbox(worker);
        if (sources[SOURCE_LINGERING].revents)
            drain_lingering(worker);
        MHD_run(worker->daemon);
        if (now >= next_expiry_at) {
            note_hangups(worker);
            timeouts_expire(worker, now);
            next_expiry_at = now + EXPIRY_INTERVAL_MS * MILLISECOND;
        }
        worker->oldest_timer_start = timeouts_oldest_start(&worker->timeouts);
    }
    return NULL;
}

static void release_worker(Worker *worker) {
    if (worker->daemon)
        MHD_stop_daemon(worker->daemon);
    closing_release(&worker->closing);
    close(worker->inbox.bell);
}

bool worker_start(Worker *worker, Shared *shared) {
    *worker = (Worker){.shared = shared, .oldest_timer_start = INT64_MAX};
    timeouts_init(&worker->timeouts);
    worker->daemon = connection_start_daemon(worker);
    bool has_inbox = inbox_init(&worker->inbox);
    bool has_closing = closing_init(&worker->closing);
    bool started = worker->daemon && has_inbox && has_closing;
    if (started)
        started = pthread_create(&worker->thread, NULL, run_worker, worker) == 0;
    if (!started)
        release_worker(worker);
    return started;
}

void worker_join(Worker *worker) {
    eventfd_write(worker->inbox.bell, 1);
    pthread_join(worker->thread, NULL);
    release_worker(worker);
}
