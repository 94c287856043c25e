/* Shares out the items of a loop between a leading thread and the helpers that wait for it. */
#ifndef COMPLEXITY_SEARCH_PARALLEL_FOR_H
#define COMPLEXITY_SEARCH_PARALLEL_FOR_H

#include <stdatomic.h>
#include <stdbool.h>

/* Does one item. Returns false if the loop should hand out no more. */
typedef bool Task(void *worker, void *context, int item);

typedef struct {
    Task *task;
    void *context;
    int count;
    atomic_int next, helping;
    atomic_bool open, finished;
} ThreadTeam;

/* Call before any helper starts. */
void team_start(ThreadTeam *team);

/* Returns once no thread is at work on an item. With no `team` it is a plain loop. */
void parallel_for(ThreadTeam *team, void *worker, Task *task, void *context, int count);

/* Joins in each loop, until `team_finish`. */
void team_join(ThreadTeam *team, void *worker);

void team_finish(ThreadTeam *team);

#endif
