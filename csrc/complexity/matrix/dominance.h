/* The part of a matrix game that is left once duplicate and dominated moves are dropped. */
#ifndef COMPLEXITY_MATRIX_DOMINANCE_H
#define COMPLEXITY_MATRIX_DOMINANCE_H

#include "complexity/matrix/matrix.h"

typedef struct {
    int moves[2];
    int *original[2]; /* each move's index in the matrix */
    float *gains[2];  /* a row for each of a side's moves, in its own favour: Black's are negated */
} Core;

static inline const float *core_row(const Core *core, int side, int move) {
    return core->gains[side] + move * core->moves[!side];
}

/* The core has the matrix's value, and its equilibria are equilibria of the matrix.
 * False if memory ran out; free it either way. */
bool core_of(const Matrix *matrix, Core *core);

void core_free(Core *core);

#endif
