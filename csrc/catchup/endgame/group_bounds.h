/* What one side's stones alone say about the end of the game. As it does not depend on the other
 * side's stones, 2^n cached bounds serve the 3^n positions of an endgame. */
#ifndef CATCHUP_ENDGAME_GROUP_BOUNDS_H
#define CATCHUP_ENDGAME_GROUP_BOUNDS_H

#include "catchup/rules/rings.h"

typedef struct {
    Bits stones;
    Bits largest; /* a largest group */
    Bits halo;    /* that group and its neighbours */
    Bits reach;   /* the opponent's largest group, were every other cell the opponent's */
    uint8_t score, reach_size;
    uint8_t next_reach; /* at least the size of the opponent's second group in that case */
    bool has_won;       /* whoever gets the empty cells */
} GroupBounds;

typedef struct {
    _Alignas(64) GroupBounds bounds;
    Bits rated;          /* the cells whose `gain` is known */
    uint8_t gain[SLOTS]; /* how much a stone there would improve the bounds */
    CellBytes rings;     /* known once any cell is rated */
} CachedBounds;

enum { BOUNDS_INDEX_BITS = 13 };

/* All zeros is an empty cache. */
typedef struct {
    CachedBounds entry[1 << BOUNDS_INDEX_BITS];
} BoundsCache;

GroupBounds bounds_of(const Board *board, Bits stones);

/* The same as `bounds_of` with one more stone, from the bounds before it. */
GroupBounds bounds_with(const Board *board, const GroupBounds *before, int cell);

static inline CachedBounds *cache_slot(BoundsCache *cache, Bits stones) {
    return &cache->entry[hash_bits(stones) >> (64 - BOUNDS_INDEX_BITS)];
}

static inline GroupBounds cached_bounds_with(const Board *board, BoundsCache *cache,
                                             const GroupBounds *before, int cell) {
    CachedBounds *slot = cache_slot(cache, before->stones | bit(cell));
    if (slot->bounds.stones != (before->stones | bit(cell))) {
        slot->bounds = bounds_with(board, before, cell);
        slot->rated = 0;
    }
    return slot->bounds;
}

/* Returns the cache entry for `bounds`, with the `gain` of each of `cells` filled in. `cells` must
 * not be empty. The entry is valid until the cache is next used. */
const CachedBounds *cached_ratings(const Board *board, const Rings *rings, BoundsCache *cache,
                                   const GroupBounds *bounds, Bits cells);

#endif
