/* How much one more stone would improve a side's bounds, for ordering its turns. As that does not
 * depend on the other side's stones, 2^n cache entries serve the 3^n positions of an endgame. */
#ifndef CATCHUP_ENDGAME_GAINS_H
#define CATCHUP_ENDGAME_GAINS_H

#include "catchup/endgame/group_bounds.h"
#include "catchup/rules/rings.h"

enum { GROWTH_WEIGHT = 12, CUT_WEIGHT = 5, ANY_CUT_BONUS = 12, GAINS_INDEX_BITS = 12 };

typedef struct {
    _Alignas(64) Bits stones;
    Bits rated;          /* the cells whose `gain` is known */
    uint8_t gain[SLOTS]; /* by the largest group's growth, and the cells cut off their reach */
    CellBytes rings;     /* known once any cell is rated */
} Gains;

/* All zeros is an empty cache. */
typedef struct {
    Gains entry[1 << GAINS_INDEX_BITS];
} GainsCache;

static inline Gains *gains_slot(GainsCache *cache, Bits stones) {
    return &cache->entry[hash_bits(stones) >> (64 - GAINS_INDEX_BITS)];
}

static inline void prefetch_gains(GainsCache *cache, Bits stones) {
    for (size_t byte = 0; byte < sizeof(Gains); byte += 64)
        __builtin_prefetch((const char *)gains_slot(cache, stones) + byte, 1);
}

/* The entry for `bounds`, with the gain of each of `cells`, of which there must be one. It is valid
 * until the cache is next used. */
const Gains *cached_gains(const Board *board, const Rings *rings, GainsCache *cache,
                          const GroupBounds *bounds, Bits cells);

#endif
