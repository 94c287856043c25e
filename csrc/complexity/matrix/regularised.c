/* Alternating, predictive regret matching+, fed with the gradient of the regularised payoff. */
#include "complexity/matrix/regularised.h"

#include <string.h>

enum { ROOM = MAX_MOVES + 1, CHECK_EVERY = 16 };

typedef struct {
    float regret[ROOM], current[ROOM];
} Learner;

/* Fills in the gradient at `own`, and returns its mean under `own`. */
static float gradient(const MatrixSide *side, const float *own, const float *other, int replies,
                      float spread, float *restrict slopes) {
    int count = side->count;
    for (int move = 0; move < count; move++)
        slopes[move] = side->base[move] - spread * own[move];
    for (int reply = 0; reply < replies; reply++)
        for (int move = 0; other[reply] > 0 && move < count; move++)
            slopes[move] += other[reply] * side->gains[reply][move];
    float mean = 0;
    for (int move = 0; move < count; move++)
        mean += own[move] * slopes[move];
    return mean;
}

static void update_regrets(MatrixSide *side, Learner *learner, const float *other, int replies,
                           float spread, int iteration) {
    float slopes[ROOM], predicted[ROOM], total = 0;
    float mean = gradient(side, learner->current, other, replies, spread, slopes);
    for (int move = 0; move < side->count; move++) {
        float missed = slopes[move] - mean, regret = learner->regret[move] + missed;
        learner->regret[move] = regret = regret > 0 ? regret : 0;
        predicted[move] = regret + missed > 0 ? regret + missed : 0;
    }
    for (int move = 0; move < side->count; move++)
        total += predicted[move];
    for (int move = 0; total > 1e-20f && move < side->count; move++)
        learner->current[move] = predicted[move] / total;
    float share = 4.0f / (float)(iteration + 3); /* about a weight of the iteration's cube */
    for (int move = 0; move < side->count; move++)
        side->strategy[move] += share * (learner->current[move] - side->strategy[move]);
}

/* Sets the side's level, and returns a bound on what it could gain. */
static float best_response_gain(MatrixSide *side, const MatrixSide *other, float spread) {
    float slopes[ROOM], gain = 0;
    side->level = gradient(side, side->strategy, other->strategy, other->count, spread, slopes);
    for (int move = 0; move < side->count; move++)
        gain = slopes[move] - side->level > gain ? slopes[move] - side->level : gain;
    return gain;
}

void solve_regularised(MatrixSide sides[2], float spread, float tolerance, int iterations) {
    Learner learners[2];
    for (int side = WHITE; side <= BLACK; side++)
        for (int move = 0; move < sides[side].count; move++) {
            /* Regrets of this size keep the first steps from overshooting the regulariser. */
            learners[side].current[move] = sides[side].strategy[move] =
                1.0f / (float)sides[side].count;
            learners[side].regret[move] = spread * learners[side].current[move];
        }
    for (int iteration = 1; iteration <= iterations; iteration++) {
        for (int side = WHITE; side <= BLACK; side++)
            update_regrets(&sides[side], &learners[side], learners[!side].current,
                           sides[!side].count, spread, iteration);
        if (iteration % CHECK_EVERY && iteration < iterations)
            continue;
        float white_gain = best_response_gain(&sides[WHITE], &sides[BLACK], spread);
        if (best_response_gain(&sides[BLACK], &sides[WHITE], spread) <= tolerance &&
            white_gain <= tolerance)
            return;
    }
}
