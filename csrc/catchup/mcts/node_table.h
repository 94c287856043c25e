/* The nodes of one tree, found by their state. So the orders of a turn's stones meet in one node,
 * the next search finds this one's work, and any node can be given up when memory is full.
 *
 * Threads find and add nodes at once, with no lock, between `node_table_enter` and
 * `node_table_leave`. Nodes are given up only while no thread is in there. */
#ifndef CATCHUP_MCTS_NODE_TABLE_H
#define CATCHUP_MCTS_NODE_TABLE_H

#include <stddef.h>

#include "catchup/mcts/node.h"

enum { NODE_INDEX_BITS = 28 };

typedef struct {
    char *nodes; /* node 0 is unused, so that 0 can end a chain */
    _Atomic uint32_t *chains;
    uint32_t *recycled; /* once all nodes have been used: those that have been given up */
    uint32_t capacity, reserve, available, next_victim;
    bool is_recycling;
    int chain_shift;
    size_t bytes, node_size;
    State anchor; /* the game's position; nodes that cannot follow it are given up first */
    _Alignas(64) _Atomic uint32_t taken; /* of the `available` nodes */
    _Alignas(64) atomic_int threads_inside;
    atomic_bool is_sweeping;
} NodeTable;

/* Allocates `bytes`, or a little more if they are too few. `reserve` is how many nodes all threads
 * together may add once they have seen that there is room. False if there is no memory. */
bool node_table_init(NodeTable *table, size_t node_size, uint32_t reserve, size_t bytes);
void node_table_free(NodeTable *table);
void node_table_clear(NodeTable *table);

static inline bool node_table_has_room(const NodeTable *table) {
    uint32_t taken = atomic_load_explicit(&table->taken, memory_order_relaxed);
    return taken + table->reserve <= table->available;
}

/* Evicts the least useful nodes if the table is full. No other thread may be inside. */
void node_table_make_room(NodeTable *table);

/* Returns once there is room. Until this thread leaves, every node stays where it is. */
void node_table_enter(NodeTable *table);
void node_table_leave(NodeTable *table);

static inline Node *node_at(const NodeTable *table, uint32_t index) {
    return (Node *)(table->nodes + index * table->node_size);
}

/* False for a node that has been given up, or that a thread is still filling in. */
static inline bool is_published(const Node *node) {
    return atomic_load_explicit(&node->is_published, memory_order_acquire);
}

/* Whose turn it is plays no part, so a move's chain is known without playing the move. */
static inline _Atomic uint32_t *chain_of_stones(const NodeTable *table, Bits some, Bits others) {
    uint64_t salt = 0x2d358dccaa6c78a5;
    uint64_t hash = fold_product(hash_bits(some) ^ salt, hash_bits(others) ^ salt);
    return &table->chains[hash >> table->chain_shift];
}

static inline _Atomic uint32_t *node_table_chain(const NodeTable *table, const State *state) {
    return chain_of_stones(table, state->mine, state->theirs);
}

static inline Node *find_in_chain(const NodeTable *table, uint32_t index, const State *state,
                                  int page) {
    while (index) {
        Node *node = node_at(table, index);
        if (same_state(&node->state, state) && node->page == page)
            return node;
        index = node->next;
    }
    return NULL;
}

static inline Node *node_table_find(const NodeTable *table, const State *state, int page) {
    uint32_t first = atomic_load_explicit(node_table_chain(table, state), memory_order_acquire);
    return find_in_chain(table, first, state, page);
}

/* Returns a new node with only its `Node` set up, and no move open. Nobody can find it yet. */
Node *node_table_allocate(NodeTable *table, const State *state, int page);

/* Lets other threads find a new node. If one of them has published the same state and page in the
 * meantime, that node is returned in its place. */
Node *node_table_publish(NodeTable *table, Node *node);

#endif
