/* The network's losses on samples, and their gradient. */
#ifndef CATCHUP_FIT_LEARNER_H
#define CATCHUP_FIT_LEARNER_H

#include "catchup/fit/pass.h"

/* The losses in nats, summed over the samples. The first two are KL divergences. */
typedef struct {
    double value, policy, ends_largest, final_margin, error;
} Losses;

/* One thread's working memory. */
typedef struct {
    Pass pass;
    Graph graphs[PASS_SAMPLES];
    _Alignas(64) float features[PASS_NODES * FEATURES];
    float overall[PASS_SAMPLES * FEATURES], policy[PASS_NODES], ends_largest[2 * PASS_NODES];
    float logits[NODE_HEADS][PASS_NODES];
    SampleTargets labels[PASS_SAMPLES];
    int32_t first_node[NODE_KINDS * PASS_SAMPLES + 1], ring_shape[PASS_NODES];
    int32_t first_link[PASS_NODES + 1], links[PASS_NODES * MAX_LINKS_PER_CELL];
} Learner;

typedef struct {
    NetShape shape;
    float *parameters;
    const Atlases *atlases;
    const Sample *samples; /* valid ones */
    int length;
} FitInput;

/* Unless `input_products` is NULL, also adds to them as `pass_add_input_products` does. */
Losses learner_measure(Learner *learner, FitInput fit_input, float *input_products);

/* Adds the gradient of the losses, each times its weight. */
void learner_add_gradient(Learner *learner, FitInput fit_input, Losses weights, float *gradient);

#endif
