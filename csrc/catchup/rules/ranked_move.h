/* A move and a positive score in one number, which orders like the score. Positive floats order
 * like their bits, and the lowest of those can carry the move. */
#ifndef CATCHUP_RULES_RANKED_MOVE_H
#define CATCHUP_RULES_RANKED_MOVE_H

#include <string.h>

#include "catchup/rules/bits.h"

static inline int32_t ranked_move(float score, int move) {
    int32_t bits;
    memcpy(&bits, &score, sizeof bits);
    return (bits & -SLOTS) | move;
}

static inline int move_of_ranked(int32_t ranked) { return ranked & (SLOTS - 1); }

static inline float score_of_ranked(int32_t ranked) {
    float score;
    ranked &= -SLOTS;
    memcpy(&score, &ranked, sizeof score);
    return score;
}

#endif
