#include "catchup/store.h"

#include <string.h>

#include "core/pages.h"

enum { FEWEST_NODES = 4 * SLOTS, VICTIMS_COMPARED = 4 };

static size_t chain_bytes(const Store *store) {
    return sizeof *store->chains << (64 - store->chain_shift);
}

bool store_init(Store *store, size_t bytes) {
    size_t capacity = bytes / (sizeof(Node) + 2 * sizeof *store->chains);
    capacity = capacity < FEWEST_NODES ? FEWEST_NODES : capacity;
    *store = (Store){.capacity = capacity < INT32_MAX ? (uint32_t)capacity : INT32_MAX, .used = 1};
    store->chain_shift = __builtin_clzll(store->capacity);
    store->bytes = chain_bytes(store) + store->capacity * sizeof(Node);
    if (!(store->chains = pages_reserve(store->bytes)))
        return false;
    store->nodes = (Node *)((char *)store->chains + chain_bytes(store));
    return true;
}

void store_free(Store *store) { pages_release(store->chains, store->bytes); }

void store_clear(Store *store) {
    if (store->used > 1)
        memset(store->chains, 0, chain_bytes(store));
    store->used = 1;
    store->next_victim = 0;
}

static bool includes(Bits whole, Bits part) { return !(part & ~whole); }

/* How much would be lost with a node. */
static uint64_t worth(const Store *store, const Node *node) {
    const State *anchor = &store->anchor, *state = &node->state;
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

/* Goes round the store, and gives up the least of the next few nodes. */
static uint32_t evict(Store *store, Node *const path[], int length) {
    uint32_t victim = 0;
    uint64_t least = UINT64_MAX;
    for (uint32_t seen = 0; least && (seen < VICTIMS_COMPARED || !victim); seen++) {
        store->next_victim = store->next_victim + 1 < store->capacity ? store->next_victim + 1 : 1;
        const Node *node = &store->nodes[store->next_victim];
        uint64_t value = seen < store->capacity ? worth(store, node) : 0;
        if (value < least && !node->errands && !on_path(node, path, length)) {
            least = value;
            victim = store->next_victim;
        }
    }
    uint32_t *link = store_chain(store, &store->nodes[victim].state);
    while (*link != victim)
        link = &store->nodes[*link].next;
    *link = store->nodes[victim].next;
    return victim;
}

Node *store_add(Store *store, const State *state, Node *const path[], int length) {
    uint32_t index = store->used < store->capacity ? store->used++ : evict(store, path, length);
    uint32_t *chain = store_chain(store, state);
    Node *node = &store->nodes[index];
    node->state = *state;
    node->next = *chain;
    *chain = index;
    return node;
}
