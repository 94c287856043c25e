/* Regret matching+, alternating and predictive (Farina, Kroer and Sandholm, 2021), on the core of
 * the game. It soon finds which moves matter; pivoting among those gives the last digits. */
#include "complexity/matrix/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "complexity/matrix/dominance.h"
#include "complexity/matrix/simplex.h"

typedef struct {
    double *regret, *current, *average, *worth;
    double *best, guaranteed; /* the strategy that guarantees this side the most so far */
} Player;

typedef struct {
    Core core;
    Player players[2];
} Match;

/* What each move of `side` earns against the opponent's `strategy`. Returns the most. */
static double weigh_moves(Match *match, int side, const double *strategy) {
    int count = match->core.moves[side];
    double *worth = match->players[side].worth, most = -INFINITY;
    memset(worth, 0, (size_t)count * sizeof *worth);
    for (int other = 0; other < match->core.moves[!side]; other++) {
        const float *losses = core_row(&match->core, !side, other);
        double probability = strategy[other];
        for (int move = 0; probability > 0 && move < count; move++)
            worth[move] -= probability * losses[move];
    }
    for (int move = 0; move < count; move++)
        most = worth[move] > most ? worth[move] : most;
    return most;
}

static void normalise(double *weights, int count) {
    double total = 0;
    for (int move = 0; move < count; move++)
        total += weights[move];
    for (int move = 0; move < count; move++)
        weights[move] = total > 0 ? weights[move] / total : 1.0 / count;
}

/* Measures a strategy of `side` and keeps it if it is the best yet. Leaves the replies' worth. */
static void offer(Match *match, int side, const double *strategy) {
    Player *player = &match->players[side];
    double guaranteed = -weigh_moves(match, !side, strategy);
    if (guaranteed > player->guaranteed) {
        player->guaranteed = guaranteed;
        memcpy(player->best, strategy, (size_t)match->core.moves[side] * sizeof *strategy);
    }
}

static void learn(Match *match, int side, int iteration) {
    Player *player = &match->players[side];
    int count = match->core.moves[side];
    offer(match, !side, match->players[!side].current);
    double earned = 0;
    for (int move = 0; move < count; move++)
        earned += player->current[move] * player->worth[move];
    for (int move = 0; move < count; move++) {
        double missed = player->worth[move] - earned, regret = player->regret[move] + missed;
        player->regret[move] = regret > 0 ? regret : 0;
        double predicted = player->regret[move] + missed;
        player->current[move] = predicted > 0 ? predicted : 0;
    }
    normalise(player->current, count);
    double share = 3.0 / (iteration + 2); /* about a weight of the iteration's square */
    for (int move = 0; move < count; move++)
        player->average[move] += share * (player->current[move] - player->average[move]);
}

/* Solves the game between the moves that have some weight, and offers the result. */
static void polish(Match *match, Tableau *tableau, double least_weight) {
    int chosen[2][MAX_MOVES], count[2] = {0, 0};
    for (int side = WHITE; side <= BLACK; side++)
        for (int move = 0; move < match->core.moves[side] && count[side] < MAX_MOVES; move++)
            if (match->players[side].average[move] >= least_weight)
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
                core_row(&match->core, WHITE, chosen[WHITE][row])[chosen[BLACK][column]];
        tableau_add(tableau, WHITE, values);
    }
    tableau_solve(tableau);
    for (int side = WHITE; side <= BLACK; side++) {
        double *strategy = match->players[side].worth; /* free until `offer` for the other side */
        memset(strategy, 0, (size_t)match->core.moves[side] * sizeof *strategy);
        tableau_strategy(tableau, side, values);
        for (int index = 0; index < count[side]; index++)
            strategy[chosen[side][index]] = values[index];
        normalise(strategy, match->core.moves[side]);
        offer(match, side, strategy);
    }
}

static void match_regrets(Match *match, Effort effort, Tableau *tableau) {
    Player *players = match->players;
    for (int iteration = 1, checkpoint = 32; iteration <= effort.iterations; iteration++) {
        for (int side = WHITE; side <= BLACK; side++)
            learn(match, side, iteration);
        if (iteration < checkpoint && iteration < effort.iterations)
            continue;
        checkpoint += checkpoint / 2;
        if (effort.polish)
            polish(match, tableau, 0.01 / iteration);
        for (int side = WHITE; side <= BLACK; side++)
            if (-players[WHITE].guaranteed - players[BLACK].guaranteed > effort.gap)
                offer(match, side, players[side].average);
        if (-players[WHITE].guaranteed - players[BLACK].guaranteed <= effort.gap)
            return;
    }
}

static bool solve_core(const Matrix *matrix, Effort effort, Solution *solution) {
    enum { ARRAYS = 5 };
    Match match;
    bool allocated = core_of(matrix, &match.core);
    const int *moves = match.core.moves;
    double *arrays = calloc(ARRAYS * (size_t)(moves[WHITE] + moves[BLACK]), sizeof *arrays);
    Tableau *tableau = malloc(sizeof *tableau);
    if ((allocated = allocated && arrays && tableau)) {
        for (int side = WHITE; side <= BLACK; side++) {
            int count = moves[side];
            double *own = arrays + side * ARRAYS * moves[WHITE];
            match.players[side] = (Player){
                own, own + count, own + 2 * count, own + 3 * count, own + 4 * count, -INFINITY};
            normalise(match.players[side].current, count);
            normalise(match.players[side].best, count);
        }
        match_regrets(&match, effort, tableau);
        for (int side = WHITE; side <= BLACK; side++)
            for (int move = 0; move < moves[side]; move++)
                solution->strategy[side][match.core.original[side][move]] =
                    match.players[side].best[move];
    }
    free(tableau);
    free(arrays);
    core_free(&match.core);
    return allocated;
}

static float gain(const Matrix *matrix, int side, int own, int other) {
    return side == WHITE ? matrix->payoffs[own * matrix->moves[BLACK] + other]
                         : -matrix->payoffs[other * matrix->moves[BLACK] + own];
}

/* The most that one move guarantees `side`, and in `safest` that move. */
static float pure_guarantee(const Matrix *matrix, int side, int *safest) {
    float best = -INFINITY;
    for (int own = 0; own < matrix->moves[side]; own++) {
        float worst = INFINITY;
        for (int other = 0; other < matrix->moves[!side] && worst > best; other++)
            worst = fminf(worst, gain(matrix, side, own, other));
        if (worst > best) {
            best = worst;
            *safest = own;
        }
    }
    return best;
}

static double best_reply(const Matrix *matrix, int side, const double *strategy) {
    double most = -INFINITY;
    for (int own = 0; own < matrix->moves[side]; own++) {
        double worth = 0;
        for (int other = 0; other < matrix->moves[!side]; other++)
            if (strategy[other] > 0)
                worth += strategy[other] * gain(matrix, side, own, other);
        most = worth > most ? worth : most;
    }
    return most;
}

bool matrix_solve(const Matrix *matrix, Effort effort, Solution *solution) {
    int safest[2] = {0, 0};
    for (int side = WHITE; side <= BLACK; side++)
        memset(solution->strategy[side], 0, (size_t)matrix->moves[side] * sizeof(double));
    if (pure_guarantee(matrix, WHITE, safest) == -pure_guarantee(matrix, BLACK, safest + 1))
        solution->strategy[WHITE][safest[WHITE]] = solution->strategy[BLACK][safest[BLACK]] = 1;
    else if (!solve_core(matrix, effort, solution))
        return false;
    solution->upper = best_reply(matrix, WHITE, solution->strategy[BLACK]);
    solution->lower = -best_reply(matrix, BLACK, solution->strategy[WHITE]);
    return true;
}
