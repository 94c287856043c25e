/* What a proof should cost, summed over the loser's turns. That takes hundreds of evaluations, but
 * the guide learns from small proofs, and its one figure for a large proof is far off. A turn that
 * the table already refutes is free, so a winner who compares these sums meets different turns with
 * the same stones, and the proofs share more.
 *
 * Tried, with no gain: summing below 25 empty cells, blending the sum with the guide's own figure,
 * and probing the table for each of the winner's turns. */
#ifndef CATCHUP_ENDGAME_SUMMED_COST_H
#define CATCHUP_ENDGAME_SUMMED_COST_H

#include "catchup/endgame/prover.h"

/* A turn with a cheap answer is mostly met by another's zone: half the time, at this cost. */
static const float HALF_SHARED_COST = 200;

/* In nodes, for a mover who loses. It needs a guide, and adds to `evaluations`. */
float summed_cost_of_loss(const Prover *prover, State state, int *evaluations);

#endif
