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
    atomic_bool open, dismissed;
} Crew;

/* Call before any helper starts. */
void crew_start(Crew *crew);

/* Returns once no thread is at work on an item. With no crew it is a plain loop. */
void crew_run(Crew *crew, void *worker, Task *task, void *context, int count);

/* Joins in each loop, until `crew_dismiss`. */
void crew_help(Crew *crew, void *worker);

void crew_dismiss(Crew *crew);

#endif
