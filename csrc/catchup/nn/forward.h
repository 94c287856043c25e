/* Runs the network's stages over a graph. */
#ifndef CATCHUP_NN_FORWARD_H
#define CATCHUP_NN_FORWARD_H

#include "catchup/nn/net.h"

enum { PADDED_NODES = SLOTS + ROWS_AT_ONCE + BYTE_ROWS_AT_ONCE };

/* With `blocks` to a row, a node's row starts at `rows[node * blocks]`. */
typedef struct {
    Row rows[PADDED_NODES * MAX_BLOCKS];
    Row summary[(1 + NODE_KINDS) * MAX_BLOCKS]; /* the context, and the sum of each kind's rows */
} Activations;

void net_forward(const Net *net, const Graph *graph, Activations *activations);

#endif
