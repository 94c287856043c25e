#define _POSIX_C_SOURCE 200809L
#include "complexity/search/parallel_for.h"

#include <sched.h>
#include <time.h>

/* Waits are mostly short. A long one should leave the core to others. */
static void back_off(int *waits) {
    if (++*waits < 200)
        sched_yield();
    else
        nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
}

void team_start(ThreadTeam *team) { atomic_store(&team->finished, false); }

void team_finish(ThreadTeam *team) { atomic_store(&team->finished, true); }

static void take_items(ThreadTeam *team, void *worker) {
    while (atomic_load(&team->open)) {
        int item = atomic_fetch_add(&team->next, 1);
        if (item >= team->count || !team->task(worker, team->context, item))
            atomic_store(&team->open, false);
    }
}

void parallel_for(ThreadTeam *team, void *worker, Task *task, void *context, int count) {
    if (!team) {
        for (int item = 0; item < count && task(worker, context, item); item++)
            continue;
        return;
    }
    team->task = task;
    team->context = context;
    team->count = count;
    atomic_store(&team->next, 0);
    atomic_store(&team->open, true);
    take_items(team, worker);
    for (int waits = 0; atomic_load(&team->helping);)
        back_off(&waits);
}

void team_join(ThreadTeam *team, void *worker) {
    for (int waits = 0; !atomic_load(&team->finished); back_off(&waits))
        if (atomic_load(&team->open)) {
            /* Signing in comes before the second look at `open`, so the leader cannot miss it. */
            atomic_fetch_add(&team->helping, 1);
            take_items(team, worker);
            atomic_fetch_sub(&team->helping, 1);
            waits = 0;
        }
}
