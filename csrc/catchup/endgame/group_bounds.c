#include "catchup/endgame/group_bounds.h"

static void compute_opponent_reach(const Board *board, GroupBounds *bounds) {
    Bits others = board->full & ~bounds->stones;
    bounds->reach = largest_group(board, others);
    bounds->reach_size = (uint8_t)count(bounds->reach);
    bounds->next_reach = (uint8_t)count(largest_group(board, others ^ bounds->reach));
}

static bool has_won(const Board *board, const GroupBounds *bounds) {
    if (bounds->score != bounds->reach_size)
        return bounds->score > bounds->reach_size;
    return outranks(board, bounds->stones ^ bounds->largest,
                    board->full ^ bounds->stones ^ bounds->reach);
}

GroupBounds bounds_of(const Board *board, Bits stones) {
    GroupBounds bounds = {.stones = stones, .largest = largest_group(board, stones)};
    bounds.halo = with_neighbours(board, bounds.largest);
    bounds.score = (uint8_t)(count(bounds.largest) + !stones);
    compute_opponent_reach(board, &bounds);
    bounds.has_won = stones && has_won(board, &bounds);
    return bounds;
}

/* Whether the cells of `set` around `cell` stay in touch without it. */
static bool neighbours_stay_connected(const Board *board, int cell, Bits set) {
    unsigned ring = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        ring |= (unsigned)(set >> board->neighbour[cell][direction] & 1) << direction;
    unsigned run_starts = ring & ~(ring << 1 | ring >> (DIRECTIONS - 1));
    return !(run_starts & (run_starts - 1));
}

static void remove_from_opponent_reach(const Board *board, GroupBounds *bounds, int cell) {
    Bits rest = bounds->reach ^ bit(cell);
    bounds->reach =
        neighbours_stay_connected(board, cell, rest) ? rest : largest_group(board, rest);
    bounds->reach_size = (uint8_t)count(bounds->reach);
    int cut_off = count(rest) - bounds->reach_size;
    if (cut_off > bounds->next_reach)
        bounds->next_reach = (uint8_t)cut_off;
    if (bounds->next_reach >= bounds->reach_size)
        compute_opponent_reach(board, bounds);
}

GroupBounds bounds_with(const Board *board, const GroupBounds *before, int cell) {
    GroupBounds bounds = *before;
    Bits group = group_with(board, cell, bounds.stones ^ bounds.largest);
    if (bounds.halo & bit(cell)) {
        bounds.halo |= group == bit(cell) ? board->around[cell] : with_neighbours(board, group);
        bounds.largest |= group;
    } else if (count(group) > count(bounds.largest)) {
        bounds.largest = group;
        bounds.halo = with_neighbours(board, group);
    }
    bounds.stones |= bit(cell);
    bounds.score = (uint8_t)count(bounds.largest);
    if (bounds.reach & bit(cell))
        remove_from_opponent_reach(board, &bounds, cell);
    bounds.has_won = has_won(board, &bounds);
    return bounds;
}
