/* Which cells the exact search tries first. The weights were tuned for the fewest nodes on endgames
 * from self-play. */
#ifndef CATCHUP_ENDGAME_ORDERING_H
#define CATCHUP_ENDGAME_ORDERING_H

#include "catchup/endgame/gains.h"

enum {
    OWN_GAIN_WEIGHT = 8,
    THEIR_GAIN_WEIGHT = 5,
    DENY_GROWTH_BONUS = 40, /* for a cell where their growth gives the bonus */
    EXIT_WEIGHT = 56,       /* for each way out of their largest group through the cell */
    THIRD_STONE_PENALTY = 96,
    KILLER_BONUS = 80, /* for a cell of the reply that refuted their last turn */
    URGENCY_DIVISOR = 4,
    HISTORY_STEP = 32,
    HISTORY_DIVISOR = 64,
    HISTORY_DECAY = 100,
};

/* One side's history heuristic: cells that won after its first choice had failed rank higher. */
typedef struct {
    int bias[SLOTS];
} History;

static inline bool growing_gives_bonus(const Board *board, const GroupBounds *side,
                                       int their_score) {
    return opponent_gets_bonus(board->rules, true, side->score + 1, their_score);
}

/* Rates each empty cell by what does not depend on the stones placed in this turn.
 * `history` may be NULL. */
static inline void rate_for_turn(const Board *board, const Rings *rings, GainsCache *cache,
                                 const GroupBounds *me, const GroupBounds *them, Bits empty,
                                 const History *history, int rating[SLOTS]) {
    CellBytes my_rings = cached_gains(board, rings, cache, me, empty)->rings;
    const Gains *their_entry = cached_gains(board, rings, cache, them, empty);
    int for_denial = growing_gives_bonus(board, them, me->score) ? DENY_GROWTH_BONUS : 0;
    for (Bits cells = empty; cells;) {
        int cell = take_lowest(&cells);
        int exits = count(board->around[cell] & empty & ~them->halo);
        int beside_them = (int)(them->halo >> cell & 1);
        rating[cell] = THEIR_GAIN_WEIGHT * their_entry->gain[cell] +
                       beside_them * (for_denial + EXIT_WEIGHT * exits) +
                       (history ? history->bias[cell] / HISTORY_DIVISOR : 0);
        rating[cell] += urgency_at(rings, &my_rings, &their_entry->rings, cell) / URGENCY_DIVISOR;
    }
}

/* A priority for each of `cells` as the next stone, with the cell in its low bits. `gives_bonus`
 * holds the cells that would newly give the bonus. */
static inline void rank_for_stone(const Board *board, const Rings *rings, GainsCache *cache,
                                  const GroupBounds *me, Bits cells, Bits gives_bonus,
                                  const int rating[SLOTS], int priority[SLOTS]) {
    const uint8_t *gain = cached_gains(board, rings, cache, me, cells)->gain;
    while (cells) {
        int cell = take_lowest(&cells);
        int value = rating[cell] + OWN_GAIN_WEIGHT * gain[cell] -
                    THIRD_STONE_PENALTY * (int)(gives_bonus >> cell & 1);
        priority[cell] = value * SLOTS + cell;
    }
}

static inline int highest_priority_cell(Bits cells, const int priority[SLOTS]) {
    int best = INT32_MIN;
    while (cells) {
        int next = priority[take_lowest(&cells)];
        best = next > best ? next : best;
    }
    return best & (SLOTS - 1);
}

/* Rewards the winning turn's cells and penalises the failed turn's, by the logarithm of the nodes
 * that were wasted. Older entries decay. */
static inline void update_history(History *history, Bits failed, Bits won, uint64_t wasted_nodes) {
    int weight = HISTORY_STEP * (64 - __builtin_clzll(wasted_nodes + 1));
    for (int cell = 0; cell < SLOTS; cell++)
        history->bias[cell] -= history->bias[cell] / HISTORY_DECAY;
    while (won)
        history->bias[take_lowest(&won)] += weight;
    while (failed)
        history->bias[take_lowest(&failed)] -= weight;
}

#endif
