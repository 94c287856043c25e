/* What the tree search asks of whatever judges its leaves. */
#ifndef CATCHUP_EVALUATOR_H
#define CATCHUP_EVALUATOR_H

#include "catchup/labels.h"

/* Indexed like the labels of the position that was judged. */
typedef struct {
    float value;    /* side 0's expected result */
    Bits stones[2]; /* the cells that each side came to hold; they feed RAVE */
} Evaluation;

typedef struct Evaluator Evaluator;
struct Evaluator {
    /* Writes how much each legal move deserves to be tried; these add up to about 1. */
    void (*priors)(const Evaluator *self, const LabelledState *position, float priors[SLOTS]);
    /* The game must not be over. May change `position`. */
    Evaluation (*evaluate)(const Evaluator *self, LabelledState *position, Random *random);
};

#endif
