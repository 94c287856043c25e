/* A small matrix game that grows a move at a time, kept solved by the simplex method. Going on
 * from the last solution takes a pivot or two. Callers measure what its strategies are worth. */
#ifndef COMPLEXITY_MATRIX_SIMPLEX_H
#define COMPLEXITY_MATRIX_SIMPLEX_H

#include "complexity/rules/rules.h"

enum { MAX_MOVES = 127 };

/* White has the rows and maximises. Row 0 is the objective and column 0 the right-hand side. */
typedef struct {
    int moves[2];
    /* Each row's and column's variable: White's move i is i + 1, and Black's move j is -j - 1. */
    int row_variable[MAX_MOVES + 1], column_variable[MAX_MOVES + 1];
    double cells[MAX_MOVES + 1][MAX_MOVES + 1];
} Tableau;

void tableau_clear(Tableau *tableau);

/* Adds a move of `side`, given White's payoff, above -2, against each of the opponent's moves.
 * After the first `tableau_solve`, add only one side's moves between two calls of it. */
void tableau_add(Tableau *tableau, int side, const double *payoffs);

/* Needs a move of each side. Returns White's value. */
double tableau_solve(Tableau *tableau);

void tableau_strategy(const Tableau *tableau, int side, double *probabilities);

#endif
