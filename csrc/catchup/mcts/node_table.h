/* The nodes of one tree, found by their state. Nodes hold no links to each other, so the orders of
 * a turn's stones meet in one node, the next search finds this one's work, and any node can be
 * given up when memory is full. */
#ifndef CATCHUP_MCTS_NODE_TABLE_H
#define CATCHUP_MCTS_NODE_TABLE_H

#include <stddef.h>

#include "catchup/mcts/node.h"

typedef struct {
    Node *nodes; /* node 0 is unused, so that 0 can end a chain */
    uint32_t *chains;
    uint32_t capacity, used, next_victim;
    int chain_shift;
    size_t bytes;
    State anchor; /* the game's position; nodes that cannot follow it are given up first */
} NodeTable;

/* False if there is no memory. */
bool node_table_init(NodeTable *table, size_t bytes);
void node_table_free(NodeTable *table);
void node_table_clear(NodeTable *table);

static inline uint32_t *node_table_chain(const NodeTable *table, const State *state) {
    return &table->chains[hash_state(state) >> table->chain_shift];
}

static inline Node *node_table_find(const NodeTable *table, const State *state) {
    for (uint32_t index = *node_table_chain(table, state); index; index = table->nodes[index].next)
        if (same_state(&table->nodes[index].state, state))
            return &table->nodes[index];
    return NULL;
}

/* A node for a state that has none, to be set up by `node_init`. Nodes of the states that lead to
 * it stay where they are. */
Node *node_table_add(NodeTable *table, const State *state, Node *const path[], int length);

#endif
