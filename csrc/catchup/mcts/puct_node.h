/* A node of the guided search: choosing among its moves, and its value from theirs.
 *
 * Moves are tried in the order of their priors, and most nodes never get past the first few. So a
 * node holds only one page of moves. Further pages are nodes of their own, made when needed. */
#ifndef CATCHUP_MCTS_PUCT_NODE_H
#define CATCHUP_MCTS_PUCT_NODE_H

#include "catchup/mcts/node_table.h"
#include "catchup/mcts/params.h"

enum { EDGES = 16 /* the moves on one page */, MAX_PAGES = SLOTS / EDGES };

/* The mover's chance of winning, and expected final margin. */
typedef struct {
    float value, margin;
} Outlook;

typedef struct PuctNode {
    Node base;
    /* Only the first page has these. */
    Outlook mean, evaluation;
    float own_weight; /* of the evaluation, in visits */
    float weight;     /* the sum of the visits of all pages */
    float tried;      /* the sum of the priors of the visited moves */
    struct {
        float weight, value, margin;
    } sums; /* the weighted sums behind `mean` */
    uint8_t moves, pages;
    uint16_t walkers; /* the threads that are below it */

    uint8_t move[EDGES];
    uint8_t pending[EDGES]; /* the threads that are below each move */
    _Alignas(32) float prior[EDGES];
    float visits[EDGES]; /* a simulation counts for more if the network is sure of its leaf */
    float value[EDGES], margin[EDGES];
    uint32_t simulations[EDGES];
    uint32_t link[EDGES]; /* where the move's node was last seen; see `linked_child` */
} PuctNode;

static inline void prefetch_node(const PuctNode *node) {
    for (size_t byte = 0; byte < sizeof *node; byte += 64)
        __builtin_prefetch((const char *)node + byte, 1);
}

static inline PuctNode *find_page(const NodeTable *table, const State *state, int page) {
    return (PuctNode *)node_table_find(table, state, page);
}

/* Writes those of the node's pages that are still in the table, and returns their number. */
static inline int pages_of(const NodeTable *table, const PuctNode *node,
                           PuctNode *pages[MAX_PAGES]) {
    int found = 1;
    pages[0] = (PuctNode *)node;
    for (int page = 1; page < node->pages; page++)
        found += (pages[found] = find_page(table, &node->base.state, page)) != NULL;
    return found;
}

static inline Outlook for_opponent(Outlook outlook) {
    return (Outlook){1 - outlook.value, -outlook.margin};
}

static inline Outlook proven_outlook(Proof proof, float margin) {
    return (Outlook){proof == PROOF_WIN, (float)proof * margin > 0 ? margin : 0};
}

static inline Outlook node_outlook(const PuctNode *node) {
    return node->base.proof ? proven_outlook((Proof)node->base.proof, node->mean.margin)
                            : node->mean;
}

void link_child(const NodeTable *table, PuctNode *page, int edge, const PuctNode *child);

/* NULL if the edge has no link, or if its node has been given up. */
PuctNode *linked_child(const NodeTable *table, const PuctNode *page, int edge);

/* The weight of the priors against the values, in choosing a move. */
float exploration_weight(const PuctNode *node, const SearchParams *params, bool broadly);

/* The open move to try next: its page's place in `pages` times EDGES, plus its edge. */
int select_edge(const PuctNode *node, PuctNode *const pages[], const SearchParams *params,
                bool broadly);

/* Adds `visits` to an edge of one of the node's pages, and takes what it now looks like into the
 * node's mean. */
void update_edge(PuctNode *node, PuctNode *page, int edge, float visits, Outlook outlook,
                 const SearchParams *params);

/* Works the mean out anew, from the node's evaluation and its open moves. */
void recompute_mean(const NodeTable *table, PuctNode *node, const SearchParams *params);

#endif
