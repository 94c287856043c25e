#include "catchup/mcts/node_table.h"

#include <string.h>

#include "core/pages.h"

enum { MAX_NODES = 1 << NODE_INDEX_BITS, VICTIMS_COMPARED = 4 };

static size_t chain_bytes(const NodeTable *table) {
    return sizeof *table->chains << (64 - table->chain_shift);
}

bool node_table_init(NodeTable *table, size_t node_size, size_t fewest, size_t bytes) {
    size_t capacity = bytes / (node_size + 2 * sizeof *table->chains);
    capacity = capacity < fewest ? fewest : capacity;
    *table = (NodeTable){.capacity = capacity < MAX_NODES ? (uint32_t)capacity : MAX_NODES,
                         .used = 1,
                         .node_size = node_size};
    table->chain_shift = __builtin_clzll(table->capacity);
    table->bytes = chain_bytes(table) + table->capacity * node_size;
    if (!(table->chains = pages_reserve(table->bytes)))
        return false;
    table->nodes = (char *)table->chains + chain_bytes(table);
    return true;
}

void node_table_free(NodeTable *table) { pages_release(table->chains, table->bytes); }

void node_table_clear(NodeTable *table) {
    if (table->used > 1)
        memset(table->chains, 0, chain_bytes(table));
    table->used = 1;
    table->next_victim = 0;
}

static bool includes(Bits whole, Bits part) { return !(part & ~whole); }

/* How much would be lost with a node. */
static uint64_t worth(const NodeTable *table, const Node *node) {
    const State *anchor = &table->anchor, *state = &node->state;
    bool same_mover =
        includes(state->mine, anchor->mine) && includes(state->theirs, anchor->theirs);
    if (!same_mover &&
        !(includes(state->theirs, anchor->mine) && includes(state->mine, anchor->theirs)))
        return 0;
    /* The anchor and the stones of its winning turn are the answer itself. */
    bool in_first_turn = same_mover && state->theirs == anchor->theirs;
    if (in_first_turn && (state->mine == anchor->mine || node->proof == PROOF_WIN))
        return UINT64_MAX;
    return 1 + node->simulations;
}

static bool on_path(const Node *node, Node *const path[], int length) {
    for (int i = 0; i < length; i++)
        if (path[i] == node)
            return true;
    return false;
}

/* Goes round the table, and gives up the least of the next few nodes. */
static uint32_t evict(NodeTable *table, Node *const path[], int length) {
    uint32_t victim = 0;
    uint64_t least = UINT64_MAX;
    for (uint32_t seen = 0; least && (seen < VICTIMS_COMPARED || !victim); seen++) {
        table->next_victim = table->next_victim + 1 < table->capacity ? table->next_victim + 1 : 1;
        const Node *node = node_at(table, table->next_victim);
        uint64_t value = seen < table->capacity ? worth(table, node) : 0;
        if (value < least && !node->pins && !on_path(node, path, length)) {
            least = value;
            victim = table->next_victim;
        }
    }
    uint32_t *link = node_table_chain(table, &node_at(table, victim)->state);
    while (*link != victim)
        link = &node_at(table, *link)->next;
    *link = node_at(table, victim)->next;
    return victim;
}

Node *node_table_add(NodeTable *table, const State *state, int page, Node *const path[],
                     int length) {
    uint32_t index = table->used < table->capacity ? table->used++ : evict(table, path, length);
    uint32_t *chain = node_table_chain(table, state);
    Node *node = node_at(table, index);
    *node = (Node){.state = *state, .next = *chain, .winning_move = NO_MOVE, .page = (uint8_t)page};
    *chain = index;
    return node;
}
