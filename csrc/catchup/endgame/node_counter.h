/* Counts one thread's nodes against a budget, without touching shared memory at every node. */
#ifndef CATCHUP_ENDGAME_NODE_COUNTER_H
#define CATCHUP_ENDGAME_NODE_COUNTER_H

#include "core/control.h"

enum { NODES_BETWEEN_POLLS = 512 };

typedef struct {
    Budget *budget;
    uint64_t nodes, reported, next_poll;
    uint64_t last_node;
    uint64_t per_budget_node; /* so many of these nodes count as one of the budget's */
    bool spent;
} NodeCounter;

/* Reports the nodes so far, and returns whether the search may go on. */
static inline bool node_counter_poll(NodeCounter *counter) {
    uint64_t per = counter->per_budget_node;
    budget_claim(counter->budget, counter->nodes / per - counter->reported / per);
    uint64_t left = counter->nodes < counter->last_node ? counter->last_node - counter->nodes : 0;
    left = left < NODES_BETWEEN_POLLS ? left : NODES_BETWEEN_POLLS;
    uint64_t in_budget = budget_nodes_left(counter->budget);
    if (in_budget < left && in_budget * per < left)
        left = in_budget * per;
    counter->reported = counter->nodes;
    counter->next_poll = counter->nodes + left;
    counter->spent |= !left || !budget_allows_more(counter->budget);
    return !counter->spent;
}

/* Starts counting for a search that may take at most `effort` more nodes. */
static inline void node_counter_start(NodeCounter *counter, Budget *budget, uint64_t effort,
                                      uint64_t per_budget_node) {
    uint64_t nodes = counter->nodes;
    uint64_t last = effort > UINT64_MAX - nodes ? UINT64_MAX : nodes + effort;
    *counter = (NodeCounter){budget, nodes, counter->reported, nodes, last, per_budget_node, false};
}

static inline bool node_counter_should_poll(const NodeCounter *counter) {
    return counter->nodes >= counter->next_poll;
}

#endif
