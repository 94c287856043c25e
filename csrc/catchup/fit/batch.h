/* The graphs of many samples joined into one, in flat arrays, with what the network should say. */
#ifndef CATCHUP_FIT_BATCH_H
#define CATCHUP_FIT_BATCH_H

#include "catchup/nn/graph.h"
#include "catchup/nn/sample.h"

enum { MAX_LINKS_PER_CELL = 2 * DIRECTIONS };

/* A sample's targets, and what else is known of it as a whole. */
typedef struct {
    float value, final_margin; /* the margin in board sizes */
    float end_turn, policy_weight, placed, large_board;
} SampleTargets;

/* Nodes are in order of kind, and then of sample. */
typedef struct {
    int length;
    float *overall; /* FEATURES for each sample */
    SampleTargets *labels;
    int32_t *first_node; /* for each kind and sample, and then the number of nodes */
    /* For each node: */
    float *features;
    int32_t *ring_shape; /* of empty cells only */
    float *policy;       /* likewise; with `end_turn`, a sample's add up to 1 */
    float *ends_largest; /* whether it ends in the largest group of the mover, of the opponent */
    int32_t *first_link; /* and then the number of links */
    int32_t *links;      /* the nodes' neighbours */
} Batch;

/* There is an atlas for each board size and rule set. */
typedef struct {
    Atlas of[LARGEST_SIZE + 1][RULES_LEAD + 1];
} Atlases;

/* Whether the sample is a state of an open game. */
bool sample_is_valid(const Atlases *atlases, const Sample *sample);

/* Returns the sample's targets, and writes each empty cell's policy target into `policy`. */
SampleTargets targets_of_sample(const Atlas *atlas, const Graph *graph, const Sample *sample,
                                float policy[]);

/* Fills `batch`. Each sample needs room for SLOTS nodes there, and a scratch graph in `graphs`. */
void batch_write(Batch *batch, const Atlases *atlases, const Sample samples[], int length,
                 Graph graphs[]);

#endif
