/* The interface through which the RAVE search gets priors and playouts. */
#ifndef CATCHUP_MCTS_EVALUATOR_H
#define CATCHUP_MCTS_EVALUATOR_H

#include "catchup/rules/labels.h"
#include "catchup/rules/ranked_move.h"

/* The result of one playout. The sides are numbered as in its `LabelledState`. */
typedef struct {
    float value;    /* side 0's result */
    Bits stones[2]; /* the cells that each side came to hold; they feed RAVE */
} Outcome;

/* Neither call may be given a finished game. Threads may share an evaluator. */
typedef struct Evaluator Evaluator;
struct Evaluator {
    /* Writes how much each legal move deserves to be tried; these add up to about 1. */
    void (*rate_moves)(const Evaluator *self, const State *state, float priors[SLOTS]);
    /* One sample of the result; it may change `position`. */
    Outcome (*play_out)(const Evaluator *self, LabelledState *position, Random *random);
};

#endif
