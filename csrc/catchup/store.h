/* The nodes of one tree, found by their state. Nodes hold no links to each other, so the orders of
 * a turn's stones meet in one node, the next search finds this one's work, and any node can be
 * given up when memory is full. */
#ifndef CATCHUP_STORE_H
#define CATCHUP_STORE_H

#include <stddef.h>

#include "catchup/node.h"

typedef struct {
    Node *nodes; /* node 0 is unused, so that 0 can end a chain */
    uint32_t *chains;
    uint32_t capacity, used, next_victim;
    int chain_shift;
    size_t bytes;
    State anchor; /* the game's position; nodes that cannot follow it are given up first */
} Store;

/* False if there is no memory. */
bool store_init(Store *store, size_t bytes);
void store_free(Store *store);
void store_clear(Store *store);

static inline uint32_t *store_chain(const Store *store, const State *state) {
    return &store->chains[hash_state(state) >> store->chain_shift];
}

static inline Node *store_find(const Store *store, const State *state) {
    for (uint32_t index = *store_chain(store, state); index; index = store->nodes[index].next)
        if (same_state(&store->nodes[index].state, state))
            return &store->nodes[index];
    return NULL;
}

/* A node for a state that has none, to be set up by `node_init`. Nodes of the states that lead to
 * it stay where they are. */
Node *store_add(Store *store, const State *state, Node *const path[], int length);

#endif
