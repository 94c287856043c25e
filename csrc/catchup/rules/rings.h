/* What the six cells around an empty one say about it. */
#ifndef CATCHUP_RULES_RINGS_H
#define CATCHUP_RULES_RINGS_H

#include "catchup/rules/labels.h"

enum { RING_PATTERNS = 1 << DIRECTIONS };

/* A ring is a bit for each direction in which one side has a stone. The edge of the board counts
 * as a stone of both sides. */
typedef struct {
    CellBytes edge;            /* every cell's ring on an empty board */
    CellBytes added_by[SLOTS]; /* what a stone adds to every cell's ring */
    /* By both sides' rings, 0 to 255: how likely the cell is to end up as a link between stones
     * of either side, were the empty cells around it filled at random. */
    uint8_t urgency[RING_PATTERNS][RING_PATTERNS];
} Rings;

void rings_init(Rings *rings, const Board *board);

static inline void add_to_rings(const Rings *rings, CellBytes *side, int cell) {
    for (int i = 0; i < VECTORS; i++)
        side->vector[i] |= rings->added_by[cell].vector[i];
}

static inline CellBytes rings_of(const Rings *rings, Bits stones) {
    CellBytes side = rings->edge;
    while (stones)
        add_to_rings(rings, &side, take_lowest(&stones));
    return side;
}

static inline int urgency_at(const Rings *rings, const CellBytes *mine, const CellBytes *theirs,
                             int cell) {
    return rings->urgency[mine->at[cell]][theirs->at[cell]];
}

#endif
