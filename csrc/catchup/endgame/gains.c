#include "catchup/endgame/gains.h"

enum { MIN_LOOP_STONES = DIRECTIONS - 1 }; /* with which one more can enclose a cell */

/* The cells that have two separate runs of neighbours in `wall`, which may include the edge. */
static inline Bits cells_that_close_a_loop(const Board *board, Bits wall, bool with_edge) {
    Bits beside[DIRECTIONS], once = 0, twice = 0;
    for (int direction = 0; direction < DIRECTIONS / 2; direction++) {
        int by = board->rotation[direction], rest = board->cells - by;
        beside[direction] = wall >> by | wall << rest;
        beside[direction + 3] = wall << by | wall >> rest;
    }
    for (int direction = 0; direction < DIRECTIONS; direction++)
        beside[direction] = with_edge ? beside[direction] | ~board->may_step[direction]
                                      : beside[direction] & board->may_step[direction];
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Bits ends_run = beside[direction] & ~beside[(direction + 1) % DIRECTIONS];
        twice |= once & ends_run;
        once |= ends_run;
    }
    return twice;
}

static inline uint8_t saturated(int gain) { return (uint8_t)(gain < UINT8_MAX ? gain : UINT8_MAX); }

/* A stone splits the opponent's reach only by closing a loop, within a group or through the edge.
 * So only those cells need a flood fill of their own. */
static void rate_cells(const Board *board, const GroupBounds *bounds, Bits cells, uint8_t *gain) {
    Bits inner = board->may_step[0] & board->may_step[2] & board->may_step[4];
    Bits halos[SLOTS], at_edge = 0, splits = 0;
    int sizes[SLOTS], groups = 0;
    for (Bits rest = bounds->stones; rest; groups++) {
        Bits group = groups ? group_with(board, lowest(rest), rest) : bounds->largest;
        rest ^= group;
        halos[groups] = with_neighbours(board, group);
        sizes[groups] = count(group);
        at_edge |= group & ~inner ? group : 0;
        if (sizes[groups] >= MIN_LOOP_STONES && !(group & ~inner))
            splits |= cells_that_close_a_loop(board, group, false);
    }
    splits = (splits | cells_that_close_a_loop(board, at_edge, true)) & bounds->reach & cells;
    while (cells) {
        int cell = take_lowest(&cells), size = 1;
        for (int group = 0; group < groups; group++)
            size += sizes[group] * (int)(halos[group] >> cell & 1);
        int growth = size > bounds->score ? size - bounds->score : 0;
        int in_reach = (int)(bounds->reach >> cell & 1);
        gain[cell] = saturated(GROWTH_WEIGHT * growth + (CUT_WEIGHT + ANY_CUT_BONUS) * in_reach);
    }
    while (splits) {
        int cell = take_lowest(&splits);
        Bits rest = bounds->reach ^ bit(cell);
        gain[cell] = saturated(gain[cell] + CUT_WEIGHT * count(rest ^ largest_group(board, rest)));
    }
}

const Gains *cached_gains(const Board *board, const Rings *rings, GainsCache *cache,
                          const GroupBounds *bounds, Bits cells) {
    Gains *slot = gains_slot(cache, bounds->stones);
    if (slot->stones != bounds->stones || !slot->rated) {
        slot->stones = bounds->stones;
        slot->rated = 0;
        slot->rings = rings_of(rings, bounds->stones);
    }
    if (cells & ~slot->rated)
        rate_cells(board, bounds, cells & ~slot->rated, slot->gain);
    slot->rated |= cells;
    return slot;
}
