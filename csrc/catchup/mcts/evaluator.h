/* What the tree search asks of whatever judges its leaves. */
#ifndef CATCHUP_MCTS_EVALUATOR_H
#define CATCHUP_MCTS_EVALUATOR_H

#include "catchup/rules/labels.h"

/* Indexed like the labels of the position that was played out. */
typedef struct {
    float value;    /* side 0's result */
    Bits stones[2]; /* the cells that each side came to hold; they feed RAVE */
} Outcome;

/* Positive floats order like their bits, and the lowest of those can carry a move. */
static inline int32_t ranked_move(float selection_score, int move) {
    int32_t bits;
    memcpy(&bits, &selection_score, sizeof bits);
    return (bits & -SLOTS) | move;
}

/* Neither call may be given a finished game. Threads may share an evaluator. */
typedef struct Evaluator Evaluator;
struct Evaluator {
    /* Writes how much each legal move deserves to be tried; these add up to about 1. Returns the
     * mover's expected result. */
    float (*evaluate)(const Evaluator *self, const State *state, float priors[SLOTS]);
    /* One sample of the result; it may change `position`. Where there is this call, the search goes
     * by its samples and by RAVE. Where it is NULL, the search is guided by `evaluate` alone. */
    Outcome (*play_out)(const Evaluator *self, LabelledState *position, Random *random);
};

#endif
