// Each thread runs its own daemon in its own loop, so that every call on a daemon is on one thread.
// libmicrohttpd's internal thread is no alternative: it stalls when exactly 128 or 256 sockets are
// ready.
#include "worker.h"
#include "connection.h"

#include "bridge/clock.h"
#include "bridge/text.h"

#include <poll.h>
#include <semaphore.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { EXPIRY_INTERVAL_MS = 50 };

typedef struct {
    Task task;
    bool evicted;
    sem_t done;
} Eviction;

void worker_adopt(Worker *worker, Connection *connection) {
    connection->roster = &worker->roster;
    worker->roster.load++;
    inbox_post(&worker->roster.inbox, &connection->task, TASK_ADOPT);
}

bool worker_evict(Worker *worker) {
    Eviction eviction;
    sem_init(&eviction.done, 0, 0);
    inbox_post(&worker->roster.inbox, &eviction.task, TASK_EVICT);
    while (sem_wait(&eviction.done) != 0) // a signal interrupts it
        continue;
    return eviction.evicted;
}

static void publish_oldest(Roster *roster) {
    Connection *oldest = TAILQ_FIRST(&roster->timed);
    roster->oldest_since = oldest ? oldest->since : INT64_MAX;
}

static void evict(Roster *roster, Eviction *eviction) {
    eviction->evicted = roster_evict(roster);
    MHD_run(roster->daemon); // closes its socket
    publish_oldest(roster);
    sem_post(&eviction->done);
}

static void do_tasks(Roster *roster) {
    for (Task *next, *task = inbox_take(&roster->inbox); task; task = next) {
        next = task->next;
        if (task->kind == TASK_ADOPT)
            roster_adopt(roster, (Connection *)task);
        else if (task->kind == TASK_WAKE)
            connection_wake((Connection *)task);
        else
            evict(roster, (Eviction *)task);
    }
}

// The daemon has no timeouts, so any that it reports means work to do. But it counts a handler that
// waits as work, and then only a run that moved nothing on shows that there is none.
static int poll_timeout_ms(const Roster *roster) {
    if (MHD_get_timeout(roster->daemon, &(MHD_UNSIGNED_LONG_LONG){0}) == MHD_YES)
        return roster->waiting > 0 && !roster->progressed ? 1 : 0;
    return roster->load > 0 ? EXPIRY_INTERVAL_MS : -1;
}

// MHD_stop_daemon aborts on a suspended connection and drops unsent replies, so the loop goes on
// until every connection has closed.
static void *run(void *context) {
    Roster *roster = context;
    struct pollfd sources[] = {
        {roster->inbox.bell, POLLIN, 0},
        {roster->closing.lingering, POLLIN, 0},
        {MHD_get_daemon_info(roster->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN, 0},
    };
    for (int64_t expire_at = 0; !roster->shared->stopped_at || roster->load > 0;) {
        poll(sources, COUNT_OF(sources), poll_timeout_ms(roster));
        roster->run_at = clock_ticks();
        roster->progressed = false;
        if (sources[0].revents)
            do_tasks(roster);
        if (sources[1].revents)
            roster_drain(roster);
        MHD_run(roster->daemon);
        if (roster->run_at >= expire_at) {
            roster_expire(roster, roster->run_at);
            expire_at = roster->run_at + EXPIRY_INTERVAL_MS * MILLISECOND;
        }
        publish_oldest(roster);
    }
    return NULL;
}

static void release(Roster *roster) {
    if (roster->daemon)
        MHD_stop_daemon(roster->daemon);
    closing_release(&roster->closing);
    close(roster->inbox.bell);
}

bool worker_start(Worker *worker, Shared *shared) {
    Roster *roster = &worker->roster;
    *roster =
        (Roster){shared, .oldest_since = INT64_MAX, .daemon = connection_start_daemon(roster)};
    TAILQ_INIT(&roster->timed);
    TAILQ_INIT(&roster->lingering);
    inbox_init(&roster->inbox);
    if (closing_init(&roster->closing) && roster->daemon && roster->inbox.bell >= 0 &&
        pthread_create(&worker->thread, NULL, run, roster) == 0)
        return true;
    release(roster);
    return false;
}

void worker_join(Worker *worker) {
    eventfd_write(worker->roster.inbox.bell, 1);
    pthread_join(worker->thread, NULL);
    release(&worker->roster);
}
