/* Scores and probabilities as whole numbers. Sums are exact and bounds are rounded outwards, so
 * no rounding error can make a bound false. */
#ifndef COMPLEXITY_MATRIX_SCORE_H
#define COMPLEXITY_MATRIX_SCORE_H

#include "complexity/rules/moves.h"

typedef int32_t Score;  /* a side's expected result, from 0 to ONE */
typedef int32_t Weight; /* a probability, from 0 to ONE */

/* A replay's payoff is a byte from 0 to WIN. */
enum { SCORE_BITS = 20, ONE = 1 << SCORE_BITS, WIN = 128, PAYOFF_SCALE = ONE / WIN };

/* The gain that counts as none, for each turn of the horizon. */
enum { TOLERANCE = 12 };

/* Bounds on a game's value. A side's lower bound is ONE minus the other's upper bound. */
typedef struct {
    Score upper[2];
    bool settled; /* more search would not narrow it */
} Bounds;

static const Bounds UNKNOWN = {{ONE, ONE}, false};

static inline Score lower_bound(Bounds bounds, int side) { return ONE - bounds.upper[!side]; }

static inline Score midpoint(Bounds bounds, int side) {
    return (bounds.upper[side] + lower_bound(bounds, side)) / 2;
}

static inline Score lesser(Score one, Score other) { return one < other ? one : other; }

static inline Score greater(Score one, Score other) { return one > other ? one : other; }

static inline Bounds intersect_bounds(Bounds one, Bounds other) {
    return (Bounds){{lesser(one.upper[WHITE], other.upper[WHITE]),
                     lesser(one.upper[BLACK], other.upper[BLACK])},
                    one.settled || other.settled};
}

/* A search may stop once it has shown that `side` gets at most `enough`. */
typedef struct {
    int side;
    Score enough;
} Cutoff;

static const Cutoff EXACT_VALUE = {WHITE, -1};

static inline bool meets_cutoff(Bounds bounds, Cutoff cutoff) {
    return bounds.settled || bounds.upper[cutoff.side] <= cutoff.enough;
}

/* A promising move of each side. */
typedef struct {
    int16_t slot[2];
} Hint;

/* Rounds a strategy to weights that add up to ONE. Returns its likeliest move. */
static inline int to_weights(const double *probabilities, int count, Weight *weights) {
    int likeliest = 0;
    Weight total = 0;
    for (int move = 0; move < count; move++) {
        double share = probabilities[move];
        weights[move] = share > 2.0 / ONE && share < 2 ? (Weight)(share * ONE + 0.5) : 0;
        total += weights[move];
        likeliest = weights[move] > weights[likeliest] ? move : likeliest;
    }
    if (weights[likeliest] + ONE < total) { /* The solver went astray; any strategy is sound. */
        memset(weights, 0, (size_t)count * sizeof *weights);
        total = 0;
    }
    weights[likeliest] += ONE - total;
    return likeliest;
}

#endif
