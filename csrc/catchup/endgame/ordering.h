/* Which cells the exact search tries first. The weights were tuned for the fewest nodes on endgames
 * from self-play. */
#ifndef CATCHUP_ENDGAME_ORDERING_H
#define CATCHUP_ENDGAME_ORDERING_H

#include "catchup/endgame/group_bounds.h"
#include "catchup/rules/rings.h"

enum {
    PER_OWN_WORTH = 8,
    PER_THEIR_WORTH = 5,
    FOR_DENYING_GROWTH = 40, /* that would give the mover the bonus */
    PER_WAY_OUT = 56,        /* from the opponent's largest group, through the cell */
    AGAINST_GIVING_BONUS = 96,
    FOR_THE_LAST_REPLY =
        80, /* that won against the opponent's turn before; their proofs are alike */
    URGENCY_A_POINT = 4,
    PER_LESSON = 32,
    LESSON_A_POINT = 64,
    LESSONS_REMEMBERED = 100,
};

/* What one side has learned from turns that won after its first choice had failed. */
typedef struct {
    int bias[SLOTS];
} Lessons;

static inline bool growing_gives_bonus(const Board *board, const GroupBounds *side,
                                       int their_score) {
    return earns_bonus(board->rules, true, side->score + 1, their_score);
}

/* The part of each empty cell's priority that the mover's stones of this turn leave alone.
 * `lessons` may be NULL. */
static inline void rate_for_turn(const Board *board, const Rings *rings, BoundsCache *cache,
                                 const GroupBounds *me, const GroupBounds *them, Bits empty,
                                 const Lessons *lessons, int rating[SLOTS]) {
    CellBytes my_rings = cached_ratings(board, rings, cache, me, empty)->rings;
    const CachedBounds *their_entry = cached_ratings(board, rings, cache, them, empty);
    int for_denial = growing_gives_bonus(board, them, me->score) ? FOR_DENYING_GROWTH : 0;
    for (Bits cells = empty; cells;) {
        int cell = take_lowest(&cells);
        int ways_out = count(board->around[cell] & empty & ~them->halo);
        int beside_them = (int)(them->halo >> cell & 1);
        rating[cell] = PER_THEIR_WORTH * their_entry->worth[cell] +
                       beside_them * (for_denial + PER_WAY_OUT * ways_out) +
                       (lessons ? lessons->bias[cell] / LESSON_A_POINT : 0);
        rating[cell] += urgency_at(rings, &my_rings, &their_entry->rings, cell) / URGENCY_A_POINT;
    }
}

/* A priority for each of `cells` as the next stone, with the cell in its low bits. `gives_bonus`
 * holds the cells that would newly give the bonus. */
static inline void rank_for_stone(const Board *board, const Rings *rings, BoundsCache *cache,
                                  const GroupBounds *me, Bits cells, Bits gives_bonus,
                                  const int rating[SLOTS], int priority[SLOTS]) {
    const uint8_t *worth = cached_ratings(board, rings, cache, me, cells)->worth;
    while (cells) {
        int cell = take_lowest(&cells);
        int value = rating[cell] + PER_OWN_WORTH * worth[cell] -
                    AGAINST_GIVING_BONUS * (int)(gives_bonus >> cell & 1);
        priority[cell] = value * SLOTS + cell;
    }
}

static inline int first_by_priority(Bits cells, const int priority[SLOTS]) {
    int best = INT32_MIN;
    while (cells) {
        int next = priority[take_lowest(&cells)];
        best = next > best ? next : best;
    }
    return best & (SLOTS - 1);
}

/* The more nodes the failed turns wasted, the larger the lesson. Old lessons fade. */
static inline void learn(Lessons *lessons, Bits failed, Bits won, uint64_t wasted_nodes) {
    int weight = PER_LESSON * (64 - __builtin_clzll(wasted_nodes + 1));
    for (int cell = 0; cell < SLOTS; cell++)
        lessons->bias[cell] -= lessons->bias[cell] / LESSONS_REMEMBERED;
    while (won)
        lessons->bias[take_lowest(&won)] += weight;
    while (failed)
        lessons->bias[take_lowest(&failed)] -= weight;
}

#endif
