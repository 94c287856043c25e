/* The atlas holds the tables for the network's inputs that depend only on the board. */
#ifndef CATCHUP_NN_ATLAS_H
#define CATCHUP_NN_ATLAS_H

#include "catchup/nn/planes.h"
#include "catchup/rules/rings.h"

enum {
    RING_SHAPES = 430, /* rings of both sides that differ by more than a symmetry */
    /* In the grid the board has a border, and each neighbour is a fixed step away. */
    GRID_ROW = 2 * LARGEST_SIZE,
    GRID_PLACES = (GRID_ROW + 1) * GRID_ROW + 1,
};

typedef struct {
    const Board *board;
    const Rings *rings;
    int per_cell;    /* the scale of a count of cells, so that the whole board fits a byte */
    int large_board; /* 1 if sums over the board are halved once more to fit a byte, or else 0 */
    Plane from_centre, from_edge;
    uint8_t in_grid[SLOTS];
    uint16_t ring_shape[RING_PATTERNS][RING_PATTERNS];
} Atlas;

void atlas_init(Atlas *atlas, const Board *board, const Rings *rings);

#endif
