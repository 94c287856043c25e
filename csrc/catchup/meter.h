/* Counts one thread's nodes against a budget, without touching shared memory at every node. */
#ifndef CATCHUP_METER_H
#define CATCHUP_METER_H

#include "core/control.h"

enum { NODES_BETWEEN_POLLS = 512 };

typedef struct {
    Budget *budget;
    uint64_t nodes, reported, next_poll;
    uint64_t last_node;
    bool counted; /* whether the nodes count towards the budget and the control's total */
    bool spent;
} Meter;

/* Reports the nodes so far, and returns whether the search may go on. */
static inline bool meter_poll(Meter *meter) {
    bool going = budget_spend(meter->budget, meter->counted ? meter->nodes - meter->reported : 0);
    uint64_t left = meter->nodes < meter->last_node ? meter->last_node - meter->nodes : 0;
    if (meter->counted && budget_nodes_left(meter->budget) < left)
        left = budget_nodes_left(meter->budget);
    meter->reported = meter->nodes;
    meter->next_poll = meter->nodes + (left < NODES_BETWEEN_POLLS ? left : NODES_BETWEEN_POLLS);
    meter->spent |= !going || !left;
    return !meter->spent;
}

/* Allows at most `effort` more nodes. */
static inline void meter_start(Meter *meter, Budget *budget, uint64_t effort, bool counted) {
    uint64_t nodes = meter->nodes;
    uint64_t last = effort > UINT64_MAX - nodes ? UINT64_MAX : nodes + effort;
    *meter = (Meter){budget, nodes, nodes, nodes, last, counted, false};
}

static inline bool meter_due(const Meter *meter) { return meter->nodes >= meter->next_poll; }

#endif
