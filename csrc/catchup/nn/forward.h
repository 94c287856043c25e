/* Runs the network's stages over a graph. */
#ifndef CATCHUP_NN_FORWARD_H
#define CATCHUP_NN_FORWARD_H

#include "catchup/nn/net.h"

typedef struct {
    /* Stages write these in turn. Each node has its row, and then the sum of its neighbours'. */
    _Alignas(64) Row nodes[2][PADDED_NODES * 2 * MAX_BLOCKS];
    Row summary[MAX_SUMMARY / BLOCK]; /* the context, each kind's largest, each kind's total */
} Activations;

/* Runs the network, and returns the nodes' final rows. The final context starts the summary. */
const uint8_t *net_forward(const Network *network, const Atlas *atlas, const Graph *graph,
                           Activations *activations);

#endif
