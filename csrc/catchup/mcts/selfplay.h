/* Games of the tree search against itself, as samples to learn from. */
#ifndef CATCHUP_MCTS_SELFPLAY_H
#define CATCHUP_MCTS_SELFPLAY_H

#include "catchup/mcts/tree.h"

enum { SAMPLE_MOVES = 128, SAMPLE_END_TURN = SAMPLE_MOVES - 1, MAX_SAMPLES = 2 * SAMPLE_MOVES };

/* One state of a game, for its mover. Training folders store these bytes, in any build. */
typedef struct {
    uint64_t stones[2][2];        /* the mover's and the opponent's, low word first */
    uint64_t final_largest[2][2]; /* their largest groups when the board was full */
    float value;                  /* exact, or from this search and those that followed */
    float policy_weight;          /* how much `policy` is to be trusted, up to 1 */
    uint8_t size, rules, left, placed, grew, exact, won, unused;
    uint8_t policy[SAMPLE_MOVES]; /* visits by move, the most visited having 255 */
} Sample;

/* Most stones get a cheap search, which is enough to learn values from. */
typedef struct {
    uint64_t cheap_simulations, full_simulations;
    double full_share;
} SelfPlayEffort;

/* Plays a game with `tree`, labels its end with `prover`, and returns the number of samples. */
int play_oneself(Tree *tree, Prover *prover, SelfPlayEffort effort, Sample samples[MAX_SAMPLES]);

#endif
