/* The learned evaluator: a network over the position's graph.
 *
 * Every node has a row of activations, and so has the position as a whole, its context. The first
 * stage makes a node's row from its features. Each round after that makes it from the node's last
 * row and the sum of its neighbours'. A group is one node, so news crosses it in a single round. */
#ifndef CATCHUP_NN_NET_H
#define CATCHUP_NN_NET_H

#include <stddef.h>

#include "catchup/nn/dense8.h"
#include "catchup/nn/graph.h"

enum { MAX_ROUNDS = 8, MAX_BLOCKS = 2, MAX_WIDTH = MAX_BLOCKS * BLOCK };

typedef struct {
    int rounds;
    int width; /* of a row: a multiple of BLOCK */
    int bits;  /* of the rounds' arithmetic: 8 or 16 */
} NetShape;

/* Each matrix and bias is there once for each block of outputs. */
typedef struct {
    union {
        PairWeights to_node[NODE_KINDS][MAX_BLOCKS][MAX_WIDTH];
        QuadWeights bytes_to_node[NODE_KINDS][MAX_BLOCKS][MAX_WIDTH / 2];
    };
    PairWeights context_to_node[NODE_KINDS][MAX_BLOCKS][MAX_WIDTH / 2];
    Sums node_bias[NODE_KINDS][MAX_BLOCKS];
    /* From the context itself, and from the sum of each kind's rows. */
    PairWeights to_context[MAX_BLOCKS][(1 + NODE_KINDS) * MAX_WIDTH / 2];
    Sums context_bias[MAX_BLOCKS];
} Stage;

typedef struct {
    Row weights[MAX_BLOCKS];
    int32_t bias;
} Head;

typedef struct {
    Atlas atlas;
    NetShape shape;
    PairWeights to_first_context[MAX_BLOCKS][FEATURES / 2];
    Sums first_context_bias[MAX_BLOCKS];
    Sums by_ring_shape[MAX_BLOCKS][RING_SHAPES];
    Stage stages[1 + MAX_ROUNDS];
    Head cell_logit, value, end_logit, ends_largest[2], margin, error;
} Net;

/* For the mover. */
typedef struct {
    float value;
    float margin; /* the final largest group, less the opponent's */
    float error;  /* how far `value` is likely to be from what a search would find */
    int moves;
    int32_t ranked[SLOTS]; /* the legal moves with their priors, the likeliest first */
} Evaluation;

size_t net_parameter_count(NetShape shape);

/* `parameters` are in the order of the fields above, a matrix having a row for each output. The
 * heads are the first three's weights, the second and third's biases, then each other one whole. */
void net_init(Net *net, const Board *board, const Rings *rings, NetShape shape,
              const int16_t *parameters);

/* The game must not be over. The priors are raised to the power of `sharpness`, 0 to 4. */
void net_evaluate(const Net *net, const State *state, float sharpness, Evaluation *evaluation);

/* For each cell, the chance that it ends in the mover's largest group, less the opponent's. */
void net_ownership(const Net *net, const State *state, float ownership[SLOTS]);

#endif
