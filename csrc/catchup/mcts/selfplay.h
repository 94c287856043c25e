/* Games of the tree search against itself, as samples to learn from. */
#ifndef CATCHUP_MCTS_SELFPLAY_H
#define CATCHUP_MCTS_SELFPLAY_H

#include "catchup/mcts/tree.h"
#include "catchup/nn/sample.h"

enum { MAX_SAMPLES = 2 * SAMPLE_MOVES, MAX_SIDE_SAMPLES = 10 };

/* Most stones get a cheap search, which is enough to learn values from. */
typedef struct {
    uint64_t cheap_simulations, full_simulations;
    double full_share;
} SelfPlayEffort;

/* Plays a game with `tree`, labels its end with `prover`, and returns the number of samples. */
int self_play(Tree *tree, Prover *prover, SelfPlayEffort effort, Sample samples[MAX_SAMPLES]);

/* Writes states such as a search from `start` would meet, with no targets, and returns their
 * number. `start` must be a valid sample of the net's board. */
int side_lines(const Net *net, const Sample *start, Random *random,
               Sample samples[MAX_SIDE_SAMPLES]);

#endif
