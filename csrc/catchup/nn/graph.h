/* A position as the learned model sees it: a graph with a node for each empty cell and each group,
 * joined where they touch. Nothing in it tells the board's twelve symmetries apart. */
#ifndef CATCHUP_NN_GRAPH_H
#define CATCHUP_NN_GRAPH_H

#include "catchup/nn/atlas.h"

typedef enum { EMPTY_CELL, MY_GROUP, THEIR_GROUP, NODE_KINDS } NodeKind;

enum {
    NO_NODE = NO_CELL,
    SPARE_NODES = 4, /* the kernels work on several nodes at once, and so a little past the last */
    PADDED_NODES = SLOTS + SPARE_NODES,
};

typedef struct {
    _Alignas(64) uint8_t features[PADDED_NODES][FEATURES];
    uint8_t overall[FEATURES];
    int first[NODE_KINDS + 1]; /* nodes are in order of kind; the last entry is their number */
    uint8_t node_at[SLOTS];    /* of an empty cell; NO_NODE for any other index */
    uint8_t cell[SLOTS];       /* the node's cell, or one of its stones */
    uint16_t ring_shape[PADDED_NODES];    /* of an empty cell */
    Bits stones[SLOTS], liberties[SLOTS]; /* of a group */
} Graph;

void graph_build(Graph *graph, const Atlas *atlas, const State *state);

#endif
