/* Solves a zero-sum matrix game. White has the rows and maximises; payoffs lie near 0 to 1. */
#ifndef COMPLEXITY_MATRIX_MATRIX_H
#define COMPLEXITY_MATRIX_MATRIX_H

#include "complexity/rules/rules.h"

typedef struct {
    int moves[2];
    const float *payoffs; /* row by row */
} Matrix;

typedef struct {
    double *strategy[2]; /* the caller's, with room for each move */
    double lower, upper; /* what White's strategy guarantees, and what Black's holds White to */
} Solution;

typedef struct {
    double gap;     /* stop once the bounds are this close */
    int iterations; /* or after this many */
    bool polish;    /* try to finish exactly, among the moves that regret matching has found */
} Effort;

/* The bounds are always measured on the whole matrix, however the strategies were found.
 * False if memory ran out. */
bool matrix_solve(const Matrix *matrix, Effort effort, Solution *solution);

#endif
