/* Regret matching+, alternating and predictive (Farina, Kroer and Sandholm, 2021), on the
 * reduced game. It soon finds which moves matter; pivoting among those gives the last digits. */
#include "complexity/matrix/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "complexity/matrix/dominance.h"
#include "complexity/matrix/simplex.h"

typedef struct {
    double *regret, *current, *average, *utility;
    double *best, guaranteed; /* the strategy that guarantees this side the most so far */
} Player;

typedef struct {
    ReducedGame reduced;
    Player players[2];
} RegretMatcher;

/* What each move of `side` earns against the opponent's `strategy`. Returns the most. */
static double move_utilities(RegretMatcher *matcher, int side, const double *strategy) {
    int count = matcher->reduced.moves[side];
    double *utility = matcher->players[side].utility, most = -INFINITY;
    memset(utility, 0, (size_t)count * sizeof *utility);
    for (int other = 0; other < matcher->reduced.moves[!side]; other++) {
        const float *losses = reduced_row(&matcher->reduced, !side, other);
        double probability = strategy[other];
        for (int move = 0; probability > 0 && move < count; move++)
            utility[move] -= probability * losses[move];
    }
    for (int move = 0; move < count; move++)
        most = utility[move] > most ? utility[move] : most;
    return most;
}

static void normalise(double *weights, int count) {
    double total = 0;
    for (int move = 0; move < count; move++)
        total += weights[move];
    for (int move = 0; move < count; move++)
        weights[move] = total > 0 ? weights[move] / total : 1.0 / count;
}

/* Keeps a strategy of `side` if it guarantees the most yet. Also sets the opponent's `utility`. */
static void keep_if_best(RegretMatcher *matcher, int side, const double *strategy) {
    Player *player = &matcher->players[side];
    double guaranteed = -move_utilities(matcher, !side, strategy);
    if (guaranteed > player->guaranteed) {
        player->guaranteed = guaranteed;
        memcpy(player->best, strategy, (size_t)matcher->reduced.moves[side] * sizeof *strategy);
    }
}

static void update_regrets(RegretMatcher *matcher, int side, int iteration) {
    Player *player = &matcher->players[side];
    int count = matcher->reduced.moves[side];
    keep_if_best(matcher, !side, matcher->players[!side].current);
    double earned = 0;
    for (int move = 0; move < count; move++)
        earned += player->current[move] * player->utility[move];
    for (int move = 0; move < count; move++) {
        double missed = player->utility[move] - earned, regret = player->regret[move] + missed;
        player->regret[move] = regret > 0 ? regret : 0;
        double predicted = player->regret[move] + missed;
        player->current[move] = predicted > 0 ? predicted : 0;
    }
    normalise(player->current, count);
    double share = 3.0 / (iteration + 2); /* about a weight of the iteration's square */
    for (int move = 0; move < count; move++)
        player->average[move] += share * (player->current[move] - player->average[move]);
}

/* Solves the game between the moves that have some weight, and keeps the result if it is better. */
static void polish_by_simplex(RegretMatcher *matcher, Tableau *tableau, double least_weight) {
    int chosen[2][MAX_MOVES], count[2] = {0, 0};
    for (int side = WHITE; side <= BLACK; side++)
        for (int move = 0; move < matcher->reduced.moves[side] && count[side] < MAX_MOVES; move++)
            if (matcher->players[side].average[move] >= least_weight)
                chosen[side][count[side]++] = move;
    if (!count[WHITE] || !count[BLACK])
        return;
    double values[MAX_MOVES] = {0};
    tableau_clear(tableau);
    for (int column = 0; column < count[BLACK]; column++)
        tableau_add(tableau, BLACK, values);
    for (int row = 0; row < count[WHITE]; row++) {
        for (int column = 0; column < count[BLACK]; column++)
            values[column] =
                reduced_row(&matcher->reduced, WHITE, chosen[WHITE][row])[chosen[BLACK][column]];
        tableau_add(tableau, WHITE, values);
    }
    tableau_solve(tableau);
    for (int side = WHITE; side <= BLACK; side++) {
        double *strategy =
            matcher->players[side].utility; /* free until `keep_if_best` for the other side */
        memset(strategy, 0, (size_t)matcher->reduced.moves[side] * sizeof *strategy);
        tableau_strategy(tableau, side, values);
        for (int index = 0; index < count[side]; index++)
            strategy[chosen[side][index]] = values[index];
        normalise(strategy, matcher->reduced.moves[side]);
        keep_if_best(matcher, side, strategy);
    }
}

static void match_regrets(RegretMatcher *matcher, Effort effort, Tableau *tableau) {
    Player *players = matcher->players;
    for (int iteration = 1, checkpoint = 32; iteration <= effort.iterations; iteration++) {
        for (int side = WHITE; side <= BLACK; side++)
            update_regrets(matcher, side, iteration);
        if (iteration < checkpoint && iteration < effort.iterations)
            continue;
        checkpoint += checkpoint / 2;
        if (effort.polish)
            polish_by_simplex(matcher, tableau, 0.01 / iteration);
        for (int side = WHITE; side <= BLACK; side++)
            if (-players[WHITE].guaranteed - players[BLACK].guaranteed > effort.gap)
                keep_if_best(matcher, side, players[side].average);
        if (-players[WHITE].guaranteed - players[BLACK].guaranteed <= effort.gap)
            return;
    }
}

static bool solve_reduced(const Matrix *matrix, Effort effort, Solution *solution) {
    enum { ARRAYS = 5 };
    RegretMatcher matcher;
    bool allocated = reduce_game(matrix, &matcher.reduced);
    const int *moves = matcher.reduced.moves;
    double *arrays = calloc(ARRAYS * (size_t)(moves[WHITE] + moves[BLACK]), sizeof *arrays);
    Tableau *tableau = malloc(sizeof *tableau);
    if ((allocated = allocated && arrays && tableau)) {
        for (int side = WHITE; side <= BLACK; side++) {
            int count = moves[side];
            double *own = arrays + side * ARRAYS * moves[WHITE];
            matcher.players[side] = (Player){
                own, own + count, own + 2 * count, own + 3 * count, own + 4 * count, -INFINITY};
            normalise(matcher.players[side].current, count);
            normalise(matcher.players[side].best, count);
        }
        match_regrets(&matcher, effort, tableau);
        for (int side = WHITE; side <= BLACK; side++)
            for (int move = 0; move < moves[side]; move++)
                solution->strategy[side][matcher.reduced.original[side][move]] =
                    matcher.players[side].best[move];
    }
    free(tableau);
    free(arrays);
    reduced_free(&matcher.reduced);
    return allocated;
}

static float payoff_for(const Matrix *matrix, int side, int own, int other) {
    return side == WHITE ? matrix->payoffs[own * matrix->moves[BLACK] + other]
                         : -matrix->payoffs[other * matrix->moves[BLACK] + own];
}

/* The most that one move guarantees `side`, and in `safest` that move. */
static float pure_maximin(const Matrix *matrix, int side, int *safest) {
    float best = -INFINITY;
    for (int own = 0; own < matrix->moves[side]; own++) {
        float worst = INFINITY;
        for (int other = 0; other < matrix->moves[!side] && worst > best; other++)
            worst = fminf(worst, payoff_for(matrix, side, own, other));
        if (worst > best) {
            best = worst;
            *safest = own;
        }
    }
    return best;
}

static double best_response_value(const Matrix *matrix, int side, const double *strategy) {
    double most = -INFINITY;
    for (int own = 0; own < matrix->moves[side]; own++) {
        double utility = 0;
        for (int other = 0; other < matrix->moves[!side]; other++)
            if (strategy[other] > 0)
                utility += strategy[other] * payoff_for(matrix, side, own, other);
        most = utility > most ? utility : most;
    }
    return most;
}

bool matrix_solve(const Matrix *matrix, Effort effort, Solution *solution) {
    int safest[2] = {0, 0};
    for (int side = WHITE; side <= BLACK; side++)
        memset(solution->strategy[side], 0, (size_t)matrix->moves[side] * sizeof(double));
    if (pure_maximin(matrix, WHITE, safest) == -pure_maximin(matrix, BLACK, safest + 1))
        solution->strategy[WHITE][safest[WHITE]] = solution->strategy[BLACK][safest[BLACK]] = 1;
    else if (!solve_reduced(matrix, effort, solution))
        return false;
    solution->upper = best_response_value(matrix, WHITE, solution->strategy[BLACK]);
    solution->lower = -best_response_value(matrix, BLACK, solution->strategy[WHITE]);
    return true;
}
