/* The part of a matrix game that is left once duplicate and dominated moves are dropped. */
#ifndef COMPLEXITY_MATRIX_DOMINANCE_H
#define COMPLEXITY_MATRIX_DOMINANCE_H

#include "complexity/matrix/matrix.h"

typedef struct {
    int moves[2];
    int *original[2]; /* each move's index in the matrix */
    float *gains[2];  /* a row for each of a side's moves, in its own favour: Black's are negated */
} ReducedGame;

static inline const float *reduced_row(const ReducedGame *reduced, int side, int move) {
    return reduced->gains[side] + move * reduced->moves[!side];
}

/* The reduced game has the matrix's value, and its equilibria are equilibria of the matrix.
 * False if memory ran out; free it either way. */
bool reduce_game(const Matrix *matrix, ReducedGame *reduced);

void reduced_free(ReducedGame *reduced);

#endif
