/* The learned evaluator: a network over the position's graph.
 *
 * Every node has a row of activations, and so has the position as a whole, its context. The first
 * stage makes a node's row from its features. Each round after that makes it from the node's last
 * row and the sum of its neighbours'. A group is one node, so news crosses it in a single round. */
#ifndef CATCHUP_NN_NET_H
#define CATCHUP_NN_NET_H

#include <stddef.h>

#include "catchup/mcts/evaluator.h"
#include "catchup/nn/dense.h"
#include "catchup/nn/graph.h"

enum { MAX_ROUNDS = 8 };

typedef struct {
    PairWeights to_node[NODE_KINDS][WIDTH];
    PairWeights context_to_node[NODE_KINDS][WIDTH / 2];
    Sums node_bias[NODE_KINDS];
    PairWeights to_context[(1 + NODE_KINDS) * WIDTH / 2]; /* from itself, and each kind's sum */
    Sums context_bias;
} Stage;

typedef struct {
    Evaluator evaluator;
    Atlas atlas;
    int rounds;
    PairWeights to_first_context[FEATURES / 2];
    Sums first_context_bias;
    Sums by_ring_shape[RING_SHAPES];
    Stage stages[1 + MAX_ROUNDS];
    Row to_cell_logit, to_value_logit, to_end_logit;
    int16_t value_bias, end_bias;
} Net;

size_t net_parameter_count(int rounds);

/* `parameters` are in the order of the fields above, a matrix having a row for each output. */
void net_init(Net *net, const Board *board, const Rings *rings, int rounds,
              const int16_t *parameters);

#endif
