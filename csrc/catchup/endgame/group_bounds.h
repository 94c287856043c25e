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

#endif
