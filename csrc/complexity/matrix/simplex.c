/* With every payoff raised by SHIFT, Black maximises the sum of y under A y <= 1. The sum is one
 * over the value, y is Black's strategy in that scale, and the dual solution is White's. */
#include "complexity/matrix/simplex.h"

#include <math.h>

static const double SHIFT = 2, NEGLIGIBLE = 1e-11, SMALLEST_PIVOT = 1e-7;

/* Returns 1 plus a tiny amount that differs by move, so that ties cannot make the simplex cycle. */
static double perturbed_one(int move) { return 1 + 1e-10 * (move * 37 % 128); }

/* Rows are worked on in whole groups of four, which needs no loop for a remainder. */
static void subtract_row(double *restrict row, const double *restrict other, double times,
                         int columns) {
    for (int first = 0; first <= columns; first += 4)
        for (int column = first; column < first + 4; column++)
            row[column] -= times * other[column];
}

static void clear_four_cells(double *group) { group[0] = group[1] = group[2] = group[3] = 0; }

void tableau_clear(Tableau *tableau) {
    tableau->moves[WHITE] = tableau->moves[BLACK] = 0;
    clear_four_cells(tableau->cells[0]);
}

static void add_row(Tableau *tableau, const double *payoffs) {
    int added = ++tableau->moves[WHITE], columns = tableau->moves[BLACK];
    double *cells = tableau->cells[added];
    tableau->row_variable[added] = added;
    clear_four_cells(cells + columns / 4 * 4);
    cells[0] = perturbed_one(added);
    for (int column = 1; column <= columns; column++) {
        int variable = tableau->column_variable[column];
        cells[column] = variable < 0 ? payoffs[-variable - 1] + SHIFT : 0;
    }
    for (int row = 1; row < added; row++) {
        int variable = tableau->row_variable[row];
        if (variable < 0)
            subtract_row(cells, tableau->cells[row], payoffs[-variable - 1] + SHIFT, columns);
    }
}

static void add_column(Tableau *tableau, const double *payoffs) {
    int added = ++tableau->moves[BLACK], rows = tableau->moves[WHITE];
    int played = 0, played_column[MAX_MOVES];
    double played_payoff[MAX_MOVES];
    tableau->column_variable[added] = -added;
    for (int column = 1; column < added; column++)
        if (tableau->column_variable[column] > 0) {
            played_column[played] = column;
            played_payoff[played++] = payoffs[tableau->column_variable[column] - 1] + SHIFT;
        }
    for (int row = 0; row <= rows; row++) {
        double *cells = tableau->cells[row], cell = 0;
        if (row == 0)
            cell = -perturbed_one(added);
        else if (tableau->row_variable[row] > 0)
            cell = payoffs[tableau->row_variable[row] - 1] + SHIFT;
        for (int index = 0; index < played; index++)
            cell += played_payoff[index] * cells[played_column[index]];
        if (added % 4 == 0)
            clear_four_cells(cells + added);
        cells[added] = cell;
    }
}

void tableau_add(Tableau *tableau, int side, const double *payoffs) {
    (side == WHITE ? add_row : add_column)(tableau, payoffs);
}

static void pivot(Tableau *tableau, int row, int column) {
    int columns = tableau->moves[BLACK];
    double *chosen = tableau->cells[row], scale = 1 / chosen[column];
    for (int index = 0; index <= columns; index++)
        chosen[index] *= scale;
    chosen[column] = scale + 1; /* so that the subtraction also replaces this column */
    for (int index = 0; index <= tableau->moves[WHITE]; index++)
        if (index != row)
            subtract_row(tableau->cells[index], chosen, tableau->cells[index][column], columns);
    chosen[column] = scale;
    int leaving = tableau->row_variable[row];
    tableau->row_variable[row] = tableau->column_variable[column];
    tableau->column_variable[column] = leaving;
}

/* Brings in a move that White would gain by. False if there is none. */
static bool dual_step(Tableau *tableau) {
    int row = 0, column = 0;
    double lowest = -NEGLIGIBLE, tightest = INFINITY;
    for (int index = 1; index <= tableau->moves[WHITE]; index++)
        if (tableau->cells[index][0] < lowest)
            lowest = tableau->cells[row = index][0];
    for (int index = 1; row && index <= tableau->moves[BLACK]; index++) {
        double cell = -tableau->cells[row][index];
        double ratio = cell > SMALLEST_PIVOT ? tableau->cells[0][index] / cell : INFINITY;
        column = ratio < tightest ? index : column;
        tightest = ratio < tightest ? ratio : tightest;
    }
    if (column)
        pivot(tableau, row, column);
    return column;
}

/* Brings in a move that Black would gain by. False if there is none. */
static bool primal_step(Tableau *tableau) {
    int row = 0, column = 0;
    double lowest = -NEGLIGIBLE, tightest = INFINITY;
    for (int index = 1; index <= tableau->moves[BLACK]; index++)
        if (tableau->cells[0][index] < lowest)
            lowest = tableau->cells[0][column = index];
    for (int index = 1; column && index <= tableau->moves[WHITE]; index++) {
        double cell = tableau->cells[index][column];
        double ratio = cell > SMALLEST_PIVOT ? tableau->cells[index][0] / cell : INFINITY;
        row = ratio < tightest ? index : row;
        tightest = ratio < tightest ? ratio : tightest;
    }
    if (row)
        pivot(tableau, row, column);
    return row;
}

double tableau_solve(Tableau *tableau) {
    int steps_left = 8 * (tableau->moves[WHITE] + tableau->moves[BLACK]);
    while (steps_left-- && (dual_step(tableau) || primal_step(tableau)))
        continue;
    return 1 / tableau->cells[0][0] - SHIFT;
}

void tableau_strategy(const Tableau *tableau, int side, double *probabilities) {
    double scale = 1 / tableau->cells[0][0];
    for (int move = 0; move < tableau->moves[side]; move++)
        probabilities[move] = 0;
    for (int index = 1; index <= tableau->moves[!side]; index++) {
        int move = side == WHITE ? tableau->column_variable[index] : -tableau->row_variable[index];
        double share = side == WHITE ? tableau->cells[0][index] : tableau->cells[index][0];
        if (move > 0 && share > 0)
            probabilities[move - 1] = share * scale;
    }
}
