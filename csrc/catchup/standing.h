/* What one side's stones alone say about the end of the game. As it does not depend on the other
 * side's stones, 2^n cached standings serve the 3^n positions of an endgame. */
#ifndef CATCHUP_STANDING_H
#define CATCHUP_STANDING_H

#include "catchup/rings.h"

typedef struct {
    Bits stones;
    Bits largest; /* a largest group */
    Bits halo;    /* that group and its neighbours */
    Bits reach;   /* the opponent's largest group, were every other cell the opponent's */
    uint8_t score, reach_size;
    uint8_t next_reach; /* at least the size of the opponent's second group in that case */
    bool has_won;       /* whoever gets the empty cells */
} Standing;

typedef struct {
    _Alignas(64) Standing standing;
    Bits rated;           /* the cells whose worth is known */
    uint8_t worth[SLOTS]; /* how much a stone there would improve the standing */
    CellBytes rings;      /* known once any cell is rated */
} CachedStanding;

enum { STANDING_INDEX_BITS = 13 };

/* All zeros is an empty cache. */
typedef struct {
    CachedStanding entry[1 << STANDING_INDEX_BITS];
} StandingCache;

Standing standing_of(const Board *board, Bits stones);

/* The same as `standing_of` with one more stone, from the standing before it. */
Standing standing_with(const Board *board, const Standing *before, int cell);

static inline CachedStanding *cache_slot(StandingCache *cache, Bits stones) {
    return &cache->entry[hash_bits(stones) >> (64 - STANDING_INDEX_BITS)];
}

static inline Standing cached_standing_with(const Board *board, StandingCache *cache,
                                            const Standing *before, int cell) {
    CachedStanding *slot = cache_slot(cache, before->stones | bit(cell));
    if (slot->standing.stones != (before->stones | bit(cell))) {
        slot->standing = standing_with(board, before, cell);
        slot->rated = 0;
    }
    return slot->standing;
}

/* The entry, with `cells`, at least one, rated. It is valid until the cache is next used. */
const CachedStanding *cached_ratings(const Board *board, const Rings *rings, StandingCache *cache,
                                     const Standing *standing, Bits cells);

#endif
