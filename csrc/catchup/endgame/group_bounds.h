/* What one side's stones alone say about the end of the game. */
#ifndef CATCHUP_ENDGAME_GROUP_BOUNDS_H
#define CATCHUP_ENDGAME_GROUP_BOUNDS_H

#include "catchup/rules/board.h"

typedef struct {
    Bits stones;
    Bits largest; /* a largest group */
    Bits halo;    /* that group and its neighbours */
    Bits reach;   /* the opponent's largest group, were every other cell the opponent's */
    uint8_t score, reach_size;
    uint8_t next_reach; /* at least the size of the opponent's second group in that case */
    bool has_won;       /* whoever gets the empty cells */
} GroupBounds;

GroupBounds bounds_of(const Board *board, Bits stones);

/* The same as `bounds_of` with one more stone, from the bounds before it. */
GroupBounds bounds_with(const Board *board, const GroupBounds *before, int cell);

enum { BOUNDS_INDEX_BITS = 11 };

/* All zeros is an empty cache. */
typedef struct {
    GroupBounds entry[1 << BOUNDS_INDEX_BITS];
} BoundsCache;

/* Like `bounds_with`, for a `turn` of one stone or more. */
static inline GroupBounds cached_bounds(const Board *board, BoundsCache *cache,
                                        const GroupBounds *before, Bits turn) {
    GroupBounds *slot = &cache->entry[hash_bits(before->stones | turn) >> (64 - BOUNDS_INDEX_BITS)];
    if (slot->stones != (before->stones | turn))
        for (*slot = *before; turn;)
            *slot = bounds_with(board, slot, take_lowest(&turn));
    return *slot;
}

#endif
