/* Games of the tree search against itself, as samples to learn from.
 *
 * Positions off the games' lines, each labelled by a search of 24 nodes, are far cheaper samples.
 * But such a search is biased by where in a turn it starts, and they made the model worse. */
#ifndef CATCHUP_MCTS_SELFPLAY_H
#define CATCHUP_MCTS_SELFPLAY_H

#include "catchup/mcts/tree.h"
#include "catchup/nn/sample.h"

enum { MAX_SAMPLES = 2 * SAMPLE_MOVES };

/* Most stones get a cheap search, which is enough to learn values from. */
typedef struct {
    uint64_t cheap_simulations, full_simulations;
    double full_share;
} SelfPlayEffort;

/* Plays a game with `tree`, labels its end with `prover`, and returns the number of samples. */
int self_play(Tree *tree, Prover *prover, SelfPlayEffort effort, Sample samples[MAX_SAMPLES]);

#endif
