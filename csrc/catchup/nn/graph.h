/* A position as the learned model sees it: a graph with a node for each empty cell and each group,
 * joined where they touch. Nothing in it tells the board's twelve symmetries apart. */
#ifndef CATCHUP_NN_GRAPH_H
#define CATCHUP_NN_GRAPH_H

#include "catchup/rules/rings.h"

typedef enum { EMPTY_CELL, MY_GROUP, THEIR_GROUP, NODE_KINDS } NodeKind;

enum {
    FEATURES = 24,
    UNIT = 128,        /* stands for 1 in features and activations */
    RING_SHAPES = 430, /* rings of both sides that differ by more than a turn or a flip */
    NO_NODE = NO_CELL,
};

/* What does not change with the position. */
typedef struct {
    const Board *board;
    const Rings *rings;
    int16_t share[SLOTS + 1]; /* of the board that a number of cells is, a quarter being UNIT */
    uint16_t ring_shape[RING_PATTERNS][RING_PATTERNS];
} Atlas;

typedef struct {
    int first[NODE_KINDS + 1];  /* nodes are in order of kind; the last entry is their number */
    uint8_t node_at[SLOTS];     /* of an empty cell; NO_NODE for any other index */
    uint8_t cell[SLOTS];        /* the node's cell, or one of its stones */
    uint16_t ring_shape[SLOTS]; /* of an empty cell */
    Bits liberties[SLOTS];      /* of a group */
    int16_t features[SLOTS + 2][FEATURES]; /* the model reads a little past the last node */
    int16_t overall[FEATURES];
} Graph;

void atlas_init(Atlas *atlas, const Board *board, const Rings *rings);

/* A model holds only for the features that it was trained on, so these are part of its format. */
void graph_build(Graph *graph, const Atlas *atlas, const State *state);

#endif
