/* Where each part of a network is among its parameters. A model file, the search and the fit all
 * keep them in this order.
 *
 * Every node has a row of activations, and so has the position as a whole, its context. The first
 * stage makes a node's row from its features. Each round after that makes it from the node's last
 * row and the sum of its neighbours'. A group is one node, so news crosses it in a single round.
 * After each stage, the context takes in the largest and the sum of each kind's rows.
 *
 * Rows of 64 gain less than their halved speed costs, and so do a fourth round and a context of 64.
 * Two rounds lose far more than their speed gains. */
#ifndef CATCHUP_NN_LAYOUT_H
#define CATCHUP_NN_LAYOUT_H

#include "catchup/nn/graph.h"

enum {
    BLOCK = 32, /* outputs that are made at once */
    MAX_ROUNDS = 8,
    MAX_BLOCKS = 2,
    MAX_WIDTH = MAX_BLOCKS * BLOCK,
    MAX_SUMMARY = (1 + 2 * NODE_KINDS) * MAX_WIDTH,
    MAX_PARAMETERS = 640 << 10,
    PARAMETER_ONE = ONE * ONE, /* stands for 1 in a model file */
    /* An activation is at most MAX_ACTIVATION, and any other input at most 255. With these limits
     * on their weights, two products fit 16 bits. */
    MAX_ACTIVATION = 127,
    MAX_ACTIVATION_WEIGHT = 127,
    MAX_OTHER_WEIGHT = 64,
    /* The bits that sums drop to fit a byte. */
    NEIGHBOUR_SHIFT = 2,
    CELL_TOTAL_SHIFT = 4,
    GROUP_TOTAL_SHIFT = 1,
};

enum { MOVE_LOGIT, ENDS_IN_MINE, ENDS_IN_THEIRS, NODE_HEADS };
enum { VALUE_LOGIT, END_TURN_LOGIT, FINAL_MARGIN, ERROR_LOGIT, CONTEXT_HEADS };

/* The widths are multiples of BLOCK. */
typedef struct {
    int rounds, width, context;
} NetShape;

typedef struct {
    int inputs, outputs;
    int activations; /* how many of the inputs are activations; they come first */
    int weights;     /* their first index: a row for each input, but in the heads for each output */
    int bias;        /* 0 if it has none */
} Layer;

typedef struct {
    Layer to_starts; /* from the context to what each kind's sums start from */
    Layer to_node[NODE_KINDS];
    Layer to_context;
} Stage;

typedef struct {
    NetShape shape;
    Layer first_context;
    Stage stages[1 + MAX_ROUNDS];
    int matrices;      /* the weights of those layers come first, and are this many */
    int by_ring_shape; /* a row for each, added to an empty cell's first sums */
    Layer node_heads, context_heads;
    int parameters;
} Layout;

Layout layout_of(NetShape shape);

static inline int pooled_sum_shift(const Atlas *atlas, NodeKind kind) {
    return (kind == EMPTY_CELL ? CELL_TOTAL_SHIFT : GROUP_TOTAL_SHIFT) + atlas->large_board;
}

#endif
