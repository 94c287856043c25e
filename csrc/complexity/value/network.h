/* The learned value: White's expected result in the whole game. One small network sees the
 * position from each side, plain and mirrored. The value is a half, plus what it makes of White's
 * two views, less Black's, and so it has the board's symmetries. */
#ifndef COMPLEXITY_VALUE_NETWORK_H
#define COMPLEXITY_VALUE_NETWORK_H

#include "complexity/value/features.h"

enum { HIDDEN = 32 };

/* In the order of a model file. */
typedef struct {
    float first[FEATURES][HIDDEN];
    float first_bias[HIDDEN];
    float second[HIDDEN][HIDDEN], second_bias[HIDDEN];
    float output[HIDDEN];
} Network;

enum { NETWORK_PARAMETERS = sizeof(Network) / sizeof(float) };

/* What one thread needs to evaluate positions. */
typedef struct {
    const Rules *rules;
    const Network *network;
    bool knows_board; /* whether the network has learned this start and these walls */
    LastTurn turn;
} Evaluator;

/* The value of an open position. It is 0 or 1 only if the next turn forces a win. */
float evaluate(Evaluator *evaluator, const Lists *lists);

#endif
