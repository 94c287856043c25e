/* The board's geometry, and groups of stones on it.
 *
 * The cell at axial (q, r) is bit (q + (3 * size - 1) * r) mod cells. Size 3:
 *
 *         3   4   5
 *      10  11  12  13
 *    17  18   0   1   2
 *       6   7   8   9
 *        14  15  16
 *
 * No bit is wasted, and a step in any direction is a rotation of the cells that may take it. */
#ifndef CATCHUP_RULES_BOARD_H
#define CATCHUP_RULES_BOARD_H

#include <stdbool.h>

#include "catchup/rules/bits.h"

typedef enum { RULES_STANDARD, RULES_CLASSIC, RULES_LEAD } Rules;

enum { DIRECTIONS = 6, SYMMETRIES = 12, NO_CELL = SLOTS - 1 };

typedef struct {
    int size, cells;
    Rules rules;
    Bits full;
    int rotation[DIRECTIONS / 2];  /* the other three directions undo these */
    Bits may_step[DIRECTIONS];     /* the cells that have a neighbour in each direction */
    Bits around[SLOTS];            /* each cell's neighbours */
    Bits neighbour_pair[SLOTS][4]; /* three pairs of neighbours in a row, each with NO_CELL */
    uint8_t neighbour[SLOTS][8];   /* in order around the cell; NO_CELL off the board */
    uint8_t reading_order[SLOTS];
    uint8_t from_centre[SLOTS];
    uint8_t image[SYMMETRIES][SLOTS]; /* a cell under six rotations, then six reflections */
} Board;

/* `size` is 2 to LARGEST_SIZE. */
void board_init(Board *board, int size, Rules rules);

/* The cells of `set` and their neighbours. Bits past the last cell may be set too. */
static inline Bits with_neighbours(const Board *board, Bits set) {
    Bits reached = set;
    for (int direction = 0; direction < DIRECTIONS / 2; direction++) {
        int by = board->rotation[direction], rest = board->cells - by;
        Bits forth = set & board->may_step[direction], back = set & board->may_step[direction + 3];
        reached |= forth << by | forth >> rest | back >> by | back << rest;
    }
    return reached;
}

typedef struct {
    Bits cells;
    Bits reached; /* the cells and their neighbours */
} Region;

/* Grows a region, a part of `within`, to all of `within` that it is connected to. */
static inline Region flood_region(const Board *board, Region region, Bits within) {
    while ((region.reached & within) != region.cells)
        region.reached = with_neighbours(board, region.cells = region.reached & within);
    return region;
}

static inline Bits flood_fill(const Board *board, Bits seed, Bits within) {
    return flood_region(board, (Region){seed, with_neighbours(board, seed)}, within).cells;
}

/* The group that `cell` is in, once it is added to `stones`. */
static inline Bits group_with(const Board *board, int cell, Bits stones) {
    Bits touched = board->around[cell] & stones;
    return bit(cell) | (touched ? flood_fill(board, touched, stones) : 0);
}

/* A largest group; empty if there is no stone. */
Bits largest_group(const Board *board, Bits stones);

/* The stones of every group that is as large as any. */
Bits largest_groups(const Board *board, Bits stones);

/* The size of the largest group, but at least 1. */
static inline int score_of(const Board *board, Bits stones) {
    return count(largest_group(board, stones)) + !stones;
}

/* Writes the groups, largest first, and returns how many there are. */
int list_groups(const Board *board, Bits stones, Bits groups[SLOTS]);

/* Whether `mine` wins the count: the larger largest group, then the second largest, and so on. */
bool outranks(const Board *board, Bits mine, Bits theirs);

#endif
