/* Makes samples for the guide from the turns that a guided proof tries. */
#ifndef CATCHUP_ENDGAME_GUIDE_SAMPLES_H
#define CATCHUP_ENDGAME_GUIDE_SAMPLES_H

#include "catchup/endgame/prover.h"
#include "catchup/nn/sample.h"

typedef struct GuideSampler {
    const Net *guide;
    const Net *model; /* the tree search's model, for who wins where nothing was proven */
    Random random;
    Sample *samples;
    int length, capacity;
} GuideSampler;

/* Sometimes swaps the likeliest move with another, so that other turns are sampled too. */
void perturb_priors(GuideSampler *sampler, Evaluation *evaluation);

/* Adds to the prover's samples for a turn that took `nodes`. `proof` is for the side that played
 * it, and is unknown if the turn was put aside. */
void sample_turn(const Prover *prover, State state, Bits turn, Proof proof, uint64_t nodes);

#endif
