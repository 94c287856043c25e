#include "catchup/mcts/node_table.h"

#include <string.h>

#include "core/pages.h"

enum {
    MAX_NODES = 1 << NODE_INDEX_BITS,
    VICTIMS_COMPARED = 4,
    MIN_SWEEP = 64, /* nodes that one sweep frees, beyond the reserve */
    MAX_SWEEP = 4096,
    NODES_PER_SWEPT = 8, /* a sweep frees at most one node in so many */
};

static size_t chain_bytes(const NodeTable *table) {
    return sizeof *table->chains << (64 - table->chain_shift);
}

bool node_table_init(NodeTable *table, size_t node_size, uint32_t reserve, size_t bytes) {
    size_t capacity = bytes / (node_size + 2 * sizeof *table->chains);
    size_t fewest = NODES_PER_SWEPT * (reserve + MIN_SWEEP);
    capacity = capacity < fewest ? fewest : capacity;
    *table = (NodeTable){.capacity = capacity < MAX_NODES ? (uint32_t)capacity : MAX_NODES,
                         .reserve = reserve,
                         .node_size = node_size};
    table->chain_shift = __builtin_clzll(table->capacity);
    size_t before_recycled = chain_bytes(table) + table->capacity * node_size;
    table->bytes = before_recycled + (reserve + MAX_SWEEP) * sizeof *table->recycled;
    if (!(table->chains = pages_reserve(table->bytes)))
        return false;
    table->nodes = (char *)table->chains + chain_bytes(table);
    table->recycled = (uint32_t *)((char *)table->chains + before_recycled);
    node_table_clear(table);
    return true;
}

void node_table_free(NodeTable *table) { pages_release((void *)table->chains, table->bytes); }

void node_table_clear(NodeTable *table) {
    if (table->taken || table->is_recycling)
        memset((void *)table->chains, 0, chain_bytes(table));
    table->taken = table->next_victim = 0;
    table->available = table->capacity - 1;
    table->is_recycling = false;
}

static uint32_t available_node_index(const NodeTable *table, uint32_t place) {
    return table->is_recycling ? table->recycled[place] : 1 + place;
}

Node *node_table_allocate(NodeTable *table, const State *state, int page) {
    uint32_t place = atomic_fetch_add_explicit(&table->taken, 1, memory_order_relaxed);
    Node *node = node_at(table, available_node_index(table, place));
    /* An old link may lead another thread here, which reads `is_published`. So it is set apart. */
    Node fresh = {.state = *state, .winning_move = NO_MOVE, .page = (uint8_t)page};
    memcpy(node, &fresh, offsetof(Node, is_published));
    atomic_store_explicit(&node->is_published, false, memory_order_relaxed);
    return node;
}

Node *node_table_publish(NodeTable *table, Node *node) {
    _Atomic uint32_t *chain = node_table_chain(table, &node->state);
    uint32_t index = (uint32_t)((size_t)((char *)node - table->nodes) / table->node_size);
    uint32_t first = atomic_load_explicit(chain, memory_order_acquire);
    do {
        Node *twin = find_in_chain(table, first, &node->state, node->page);
        if (twin)
            return twin;
        node->next = first;
    } while (!atomic_compare_exchange_weak(chain, &first, index));
    atomic_store_explicit(&node->is_published, true, memory_order_release);
    return node;
}

static bool is_superset(Bits whole, Bits part) { return !(part & ~whole); }

/* How much would be lost by evicting a node. It is 0 if the game can no longer reach the node. */
static uint64_t keep_priority(const NodeTable *table, const Node *node) {
    const State *anchor = &table->anchor, *state = &node->state;
    bool same_mover =
        is_superset(state->mine, anchor->mine) && is_superset(state->theirs, anchor->theirs);
    bool other_mover =
        is_superset(state->theirs, anchor->mine) && is_superset(state->mine, anchor->theirs);
    if (!is_published(node) || !(same_mover || other_mover))
        return 0;
    /* The anchor and the stones of its winning turn are the answer itself. */
    bool in_first_turn = same_mover && state->theirs == anchor->theirs;
    if (in_first_turn && (state->mine == anchor->mine || node->proof == PROOF_WIN))
        return UINT64_MAX;
    return 1 + node->simulations;
}

static void unlink_node(NodeTable *table, uint32_t index) {
    Node *node = node_at(table, index);
    if (!is_published(node))
        return;
    _Atomic uint32_t *chain = node_table_chain(table, &node->state);
    uint32_t first = atomic_load_explicit(chain, memory_order_relaxed), *link = &first;
    while (*link != index)
        link = &node_at(table, *link)->next;
    *link = node->next;
    atomic_store_explicit(chain, first, memory_order_relaxed);
    atomic_store_explicit(&node->is_published, false, memory_order_relaxed);
}

/* The node worth least among the next few, going round the table. */
static uint32_t next_victim(NodeTable *table) {
    enum { PREFETCHED = 4 * VICTIMS_COMPARED };
    uint32_t victim = 0;
    uint64_t least = UINT64_MAX;
    for (int seen = 0; least && seen < VICTIMS_COMPARED; seen++) {
        table->next_victim = table->next_victim + 1 < table->capacity ? table->next_victim + 1 : 1;
        __builtin_prefetch(node_at(table, (table->next_victim + PREFETCHED) % table->capacity));
        uint64_t value = keep_priority(table, node_at(table, table->next_victim));
        if (value < least || !victim) {
            least = value;
            victim = table->next_victim;
        }
    }
    return victim;
}

/* A sweep passes no node twice. One that was free but not taken is simply found again later. */
void node_table_make_room(NodeTable *table) {
    if (node_table_has_room(table))
        return;
    for (uint32_t place = table->taken; place < table->available; place++)
        node_at(table, available_node_index(table, place))->is_published = false;
    uint32_t most = table->capacity / NODES_PER_SWEPT, wanted = table->reserve + MAX_SWEEP;
    table->available = wanted < most ? wanted : most;
    for (uint32_t place = 0; place < table->available; place++) {
        table->recycled[place] = next_victim(table);
        __builtin_prefetch(
            (void *)node_table_chain(table, &node_at(table, table->recycled[place])->state));
    }
    for (uint32_t place = 0; place < table->available; place++)
        unlink_node(table, table->recycled[place]);
    table->taken = 0;
    table->is_recycling = true;
}

void node_table_enter(NodeTable *table) {
    for (unsigned tries = 0;;) {
        while (table->is_sweeping)
            spin_pause(tries++);
        table->threads_inside++;
        if (!table->is_sweeping && node_table_has_room(table))
            return;
        table->threads_inside--;
        if (!atomic_exchange(&table->is_sweeping, true)) {
            while (table->threads_inside)
                spin_pause(tries++);
            node_table_make_room(table);
            table->is_sweeping = false;
        }
    }
}

void node_table_leave(NodeTable *table) { table->threads_inside--; }
