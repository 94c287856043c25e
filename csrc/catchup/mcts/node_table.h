/* The nodes of one tree, found by their state. So the orders of a turn's stones meet in one node,
 * the next search finds this one's work, and any node can be given up when memory is full. */
#ifndef CATCHUP_MCTS_NODE_TABLE_H
#define CATCHUP_MCTS_NODE_TABLE_H

#include <stddef.h>

#include "catchup/mcts/node.h"

enum { NODE_INDEX_BITS = 28 };

typedef struct {
    char *nodes; /* node 0 is unused, so that 0 can end a chain */
    uint32_t *chains;
    uint32_t capacity, used, next_victim;
    int chain_shift;
    size_t bytes, node_size;
    State anchor; /* the game's position; nodes that cannot follow it are given up first */
} NodeTable;

/* Takes `bytes`, or what `fewest` nodes need. False if there is no memory. */
bool node_table_init(NodeTable *table, size_t node_size, size_t fewest, size_t bytes);
void node_table_free(NodeTable *table);
void node_table_clear(NodeTable *table);

static inline Node *node_at(const NodeTable *table, uint32_t index) {
    return (Node *)(table->nodes + index * table->node_size);
}

static inline uint32_t *node_table_chain(const NodeTable *table, const State *state) {
    return &table->chains[hash_state(state) >> table->chain_shift];
}

static inline Node *node_table_find(const NodeTable *table, const State *state, int page) {
    for (uint32_t index = *node_table_chain(table, state); index;) {
        Node *node = node_at(table, index);
        if (same_state(&node->state, state) && node->page == page)
            return node;
        index = node->next;
    }
    return NULL;
}

/* Brings the memory of the next new node into the cache, while there is other work to do. */
static inline void node_table_prefetch_next(const NodeTable *table) {
    uint32_t next = table->used < table->capacity ? table->used : table->next_victim;
    for (size_t byte = 0; byte < table->node_size; byte += 64)
        __builtin_prefetch((char *)node_at(table, next) + byte, 1);
}

/* A node for a state and page that have none, with only its `Node` set up, and no move open. Pinned
 * nodes and those on the `path` stay where they are. */
Node *node_table_add(NodeTable *table, const State *state, int page, Node *const path[],
                     int length);

#endif
