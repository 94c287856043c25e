#include "catchup/nn/atlas.h"

#include <stdlib.h>

static int canonical_ring_pair(int mine, int theirs) {
    int smallest = INT32_MAX;
    for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++) {
        int image = 0;
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            int from = (symmetry < DIRECTIONS ? symmetry + direction : symmetry - direction);
            from %= DIRECTIONS;
            image |= ((mine >> from & 1) * RING_PATTERNS | (theirs >> from & 1)) << direction;
        }
        smallest = image < smallest ? image : smallest;
    }
    return smallest;
}

static void number_ring_shapes(Atlas *atlas) {
    uint16_t shapes = 0;
    for (int mine = 0; mine < RING_PATTERNS; mine++)
        for (int theirs = 0; theirs < RING_PATTERNS; theirs++) {
            int image = canonical_ring_pair(mine, theirs);
            atlas->ring_shape[mine][theirs] =
                image == mine * RING_PATTERNS + theirs
                    ? shapes++
                    : atlas->ring_shape[image / RING_PATTERNS][image % RING_PATTERNS];
        }
}

void atlas_init(Atlas *atlas, const Board *board, const Rings *rings) {
    *atlas = (Atlas){board, rings, .per_cell = 255 / board->cells, .large_board = board->size > 5};
    const uint8_t *next = board->reading_order;
    for (int r = 1 - board->size; r < board->size; r++)
        for (int q = 1 - board->size; q < board->size; q++) {
            if (abs(q + r) >= board->size)
                continue;
            int cell = *next++, out = board->from_centre[cell], in = board->size - 1 - out;
            atlas->in_grid[cell] = (uint8_t)((r + LARGEST_SIZE) * GRID_ROW + q + LARGEST_SIZE);
            atlas->from_centre.at[cell] = (uint8_t)(6 * ONE * out * out / board->cells);
            atlas->from_edge.at[cell] = (uint8_t)(in < 4 ? ONE / 4 * in : ONE);
        }
    number_ring_shapes(atlas);
}
