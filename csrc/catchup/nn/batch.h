/* The graphs of many samples joined into one, in flat arrays for the training framework. */
#ifndef CATCHUP_NN_BATCH_H
#define CATCHUP_NN_BATCH_H

#include "catchup/nn/graph.h"
#include "catchup/nn/sample.h"

enum { MAX_LINKS_A_CELL = 2 * DIRECTIONS };

/* Nodes are in order of kind, and then of sample. */
typedef struct {
    float *overall;      /* FEATURES for each sample */
    int32_t *first_node; /* for each kind and sample, and then the number of nodes */
    /* For each node: */
    float *features;
    int32_t *ring_shape; /* of empty cells only */
    float *policy;       /* likewise */
    float *ends_largest; /* whether it ends in the largest group of the mover, of the opponent */
    int32_t *first_link; /* and then the number of links */
    int32_t *links;      /* the nodes' neighbours */
} Batch;

/* False if the sample is no state of an open game on this board. */
bool sample_graph(Graph *graph, const Atlas *atlas, const Sample *sample);

/* `atlases` and `graphs` go with `samples`. */
void batch_write(const Batch *batch, const Atlas *const atlases[], const Graph graphs[],
                 const Sample samples[], int length);

#endif
