#include "complexity/value/network.h"

/* Keeps an estimate apart from a forced result. */
static const float MIN_ESTIMATE = 0.004f;

/* Every build adds each unit's terms in the same order, and so gives the same value. */
#ifdef __AVX2__
enum { WIDTH = 8 };
#else
enum { WIDTH = 4 };
#endif
enum { GROUPS = HIDDEN / WIDTH };
typedef float Floats __attribute__((vector_size(4 * WIDTH), aligned(4), may_alias));

static inline void set_row(Floats *sums, const float *weights) {
    for (int group = 0; group < GROUPS; group++)
        sums[group] = ((const Floats *)weights)[group];
}

static inline void add_row(Floats *sums, const float *weights, float input) {
    for (int group = 0; group < GROUPS; group++)
        sums[group] += ((const Floats *)weights)[group] * input;
}

static inline void relu(const Floats *sums, float *units) {
    for (int group = 0; group < GROUPS; group++)
        ((Floats *)units)[group] = sums[group];
    for (int unit = 0; unit < HIDDEN; unit++)
        units[unit] = units[unit] > 0 ? units[unit] : 0;
}

/* Lists the features that are not zero. They are about a fifth. */
static int list_nonzero(const float *features, int count, int16_t *used) {
    int found = 0;
    for (int index = 0; index < count; index++) {
        uint32_t bits;
        memcpy(&bits, features + index, sizeof bits);
        used[found] = (int16_t)index;
        found += bits != 0;
    }
    return found;
}

/* View v shows tank t as tank t ^ v: the odd views are mirrored, and the last two are Black's.
 * This does the two views from `view` on, whose sums fill the registers. */
static float evaluate_views(const Network *network, const Features *features, int view,
                            int16_t used[TANKS][TANK_FEATURES + 1], const int *counts) {
    enum { SIDES_AT = TANKS * TANK_FEATURES, SHARED_AT = SIDES_AT + 2 * SIDE_FEATURES };
    Floats plain[GROUPS], mirrored[GROUPS];
    set_row(plain, network->first_bias);
    for (int index = SHARED_AT; index < FEATURES; index++)
        add_row(plain, network->first[index], features->all[index]);
    for (int side = WHITE; side <= BLACK; side++)
        for (int index = 0; index < SIDE_FEATURES; index++)
            add_row(plain, network->first[SIDES_AT + side * SIDE_FEATURES + index],
                    features->all[SIDES_AT + (side ^ view / 2) * SIDE_FEATURES + index]);
    for (int group = 0; group < GROUPS; group++)
        mirrored[group] = plain[group];
    for (int shown = 0; shown < TANKS; shown++)
        for (int tank = shown ^ view, next = 0; next < counts[tank]; next++) {
            int index = used[tank][next];
            float input = features->all[tank * TANK_FEATURES + index];
            add_row(plain, network->first[shown * TANK_FEATURES + index], input);
            add_row(mirrored, network->first[(shown ^ 1) * TANK_FEATURES + index], input);
        }

    float units[2][HIDDEN], sum = 0;
    relu(plain, units[0]);
    relu(mirrored, units[1]);
    set_row(plain, network->second_bias);
    set_row(mirrored, network->second_bias);
    for (int unit = 0; unit < HIDDEN; unit++) {
        add_row(plain, network->second[unit], units[0][unit]);
        add_row(mirrored, network->second[unit], units[1][unit]);
    }
    relu(plain, units[0]);
    relu(mirrored, units[1]);
    for (int unit = 0; unit < HIDDEN; unit++)
        sum += (units[0][unit] + units[1][unit]) * network->output[unit];
    return sum;
}

static float white_lead(const Network *network, const Features *features) {
    int16_t used[TANKS][TANK_FEATURES + 1];
    int counts[TANKS];
    for (int tank = 0; tank < TANKS; tank++)
        counts[tank] =
            list_nonzero(features->all + tank * TANK_FEATURES, TANK_FEATURES, used[tank]);
    return evaluate_views(network, features, 0, used, counts) -
           evaluate_views(network, features, 2, used, counts);
}

float evaluate(Evaluator *evaluator, const Lists *lists) {
    Features features;
    Bounds next_turn =
        find_features(&evaluator->turn, evaluator->rules, evaluator->knows_board, lists, &features);
    if (!next_turn.upper[WHITE] || !next_turn.upper[BLACK])
        return next_turn.upper[WHITE] > 0;
    if (turns_left(evaluator->rules, lists) == 1)
        return (float)midpoint(next_turn, WHITE) / ONE;
    float value = 0.5f + white_lead(evaluator->network, &features);
    return value > 1 - MIN_ESTIMATE ? 1 - MIN_ESTIMATE
           : value > MIN_ESTIMATE   ? value
                                    : MIN_ESTIMATE;
}
