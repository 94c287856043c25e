/* How a search is stopped and watched from outside, and the limits that it stops itself at. */
#ifndef CORE_CONTROL_H
#define CORE_CONTROL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "core/clock.h"

/* Shared with the caller, who may set `stop` and read `nodes` from any thread. */
typedef struct {
    atomic_bool stop;
    _Atomic uint64_t nodes;
} SearchControl;

static inline void control_stop(SearchControl *control) { atomic_store(&control->stop, true); }

static inline bool control_stopped(SearchControl *control) {
    return atomic_load_explicit(&control->stop, memory_order_relaxed);
}

static inline uint64_t control_nodes(SearchControl *control) {
    return atomic_load_explicit(&control->nodes, memory_order_relaxed);
}

/* What one step of a search may spend. Its workers share it. */
typedef struct {
    SearchControl *control;
    double deadline;     /* on `clock_now`; may be infinite */
    uint64_t node_limit; /* on the control's count */
    atomic_bool ended;
} Budget;

static inline void budget_start(Budget *budget, SearchControl *control, double seconds,
                                uint64_t nodes) {
    uint64_t spent = control_nodes(control);
    budget->control = control;
    budget->deadline = clock_now() + seconds;
    budget->node_limit = nodes > UINT64_MAX - spent ? UINT64_MAX : spent + nodes;
    atomic_store(&budget->ended, false);
}

/* Ends the step for every worker, as when one of them has the answer. */
static inline void budget_end(Budget *budget) { atomic_store(&budget->ended, true); }

static inline uint64_t budget_nodes_left(Budget *budget) {
    uint64_t spent = control_nodes(budget->control);
    return spent < budget->node_limit ? budget->node_limit - spent : 0;
}

/* Counts up to `nodes` before they are searched, so that threads together keep to the limit, and
 * returns how many. */
static inline uint64_t budget_claim(Budget *budget, uint64_t nodes) {
    uint64_t spent = control_nodes(budget->control), claimed;
    do {
        uint64_t left = spent < budget->node_limit ? budget->node_limit - spent : 0;
        claimed = nodes < left ? nodes : left;
    } while (claimed &&
             !atomic_compare_exchange_weak(&budget->control->nodes, &spent, spent + claimed));
    return claimed;
}

/* Gives back claimed nodes that were not searched. */
static inline void budget_refund(Budget *budget, uint64_t nodes) {
    if (nodes)
        atomic_fetch_sub(&budget->control->nodes, nodes);
}

/* Says whether to go on. It reads the clock, so call it in batches. */
static inline bool budget_allows_more(Budget *budget) {
    return budget_nodes_left(budget) &&
           !atomic_load_explicit(&budget->ended, memory_order_relaxed) &&
           !control_stopped(budget->control) && clock_now() < budget->deadline;
}

/* Counts finished work and says whether to go on. It reads the clock, so call it in batches. */
static inline bool budget_spend(Budget *budget, uint64_t nodes) {
    atomic_fetch_add_explicit(&budget->control->nodes, nodes, memory_order_relaxed);
    return budget_allows_more(budget);
}

#endif
