/* Counts one thread's nodes against a budget, without touching shared memory at every node. */
#ifndef CATCHUP_ENDGAME_NODE_COUNTER_H
#define CATCHUP_ENDGAME_NODE_COUNTER_H

#include "core/control.h"

enum { NODES_BETWEEN_POLLS = 512 };

typedef struct {
    Budget *budget;
    uint64_t nodes, reported, next_poll;
    uint64_t last_node;
    bool counted; /* whether the nodes count towards the budget and the control's total */
    bool spent;
} NodeCounter;

/* Reports the nodes so far, and returns whether the search may go on. */
static inline bool node_counter_poll(NodeCounter *counter) {
    bool going =
        budget_spend(counter->budget, counter->counted ? counter->nodes - counter->reported : 0);
    uint64_t left = counter->nodes < counter->last_node ? counter->last_node - counter->nodes : 0;
    if (counter->counted && budget_nodes_left(counter->budget) < left)
        left = budget_nodes_left(counter->budget);
    counter->reported = counter->nodes;
    counter->next_poll = counter->nodes + (left < NODES_BETWEEN_POLLS ? left : NODES_BETWEEN_POLLS);
    counter->spent |= !going || !left;
    return !counter->spent;
}

/* Allows at most `effort` more nodes. */
static inline void node_counter_start(NodeCounter *counter, Budget *budget, uint64_t effort,
                                      bool counted) {
    uint64_t nodes = counter->nodes;
    uint64_t last = effort > UINT64_MAX - nodes ? UINT64_MAX : nodes + effort;
    *counter = (NodeCounter){budget, nodes, nodes, nodes, last, counted, false};
}

static inline bool node_counter_due(const NodeCounter *counter) {
    return counter->nodes >= counter->next_poll;
}

#endif
