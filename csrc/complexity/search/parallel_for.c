#define _POSIX_C_SOURCE 200809L
#include "complexity/search/parallel_for.h"

#include <sched.h>
#include <time.h>

/* Waits are mostly short. A long one should leave the core to others. */
static void pause_thread(int *waits) {
    if (++*waits < 200)
        sched_yield();
    else
        nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
}

void crew_start(Crew *crew) { atomic_store(&crew->dismissed, false); }

void crew_dismiss(Crew *crew) { atomic_store(&crew->dismissed, true); }

static void take_items(Crew *crew, void *worker) {
    while (atomic_load(&crew->open)) {
        int item = atomic_fetch_add(&crew->next, 1);
        if (item >= crew->count || !crew->task(worker, crew->context, item))
            atomic_store(&crew->open, false);
    }
}

void crew_run(Crew *crew, void *worker, Task *task, void *context, int count) {
    if (!crew) {
        for (int item = 0; item < count && task(worker, context, item); item++)
            continue;
        return;
    }
    crew->task = task;
    crew->context = context;
    crew->count = count;
    atomic_store(&crew->next, 0);
    atomic_store(&crew->open, true);
    take_items(crew, worker);
    for (int waits = 0; atomic_load(&crew->helping);)
        pause_thread(&waits);
}

void crew_help(Crew *crew, void *worker) {
    for (int waits = 0; !atomic_load(&crew->dismissed); pause_thread(&waits))
        if (atomic_load(&crew->open)) {
            /* Signing in comes before the second look at `open`, so the leader cannot miss it. */
            atomic_fetch_add(&crew->helping, 1);
            take_items(crew, worker);
            atomic_fetch_sub(&crew->helping, 1);
            waits = 0;
        }
}
