/* The equilibrium of a matrix game in which each side also pays for being predictable: half of
 * `spread` times the sum of its squared probabilities. It is unique, mixes evenly among moves that
 * tie, and never plays a move that is worse than the best by more than `spread`. */
#ifndef COMPLEXITY_MATRIX_REGULARISED_H
#define COMPLEXITY_MATRIX_REGULARISED_H

#include "complexity/matrix/simplex.h"

/* One side of the game. A move's utility is `base`, plus `gains` under the opponent's strategy. */
typedef struct {
    int count;
    float gains[MAX_MOVES][MAX_MOVES + 1]; /* a row for each move of the opponent */
    float base[MAX_MOVES + 1];
    float strategy[MAX_MOVES + 1]; /* the answer */
    float level; /* the answer: a further move would be played if its utility were above this */
} MatrixSide;

/* Stops once neither side can gain `tolerance` in the regularised game, or after `iterations`. */
void solve_regularised(MatrixSide sides[2], float spread, float tolerance, int iterations);

#endif
