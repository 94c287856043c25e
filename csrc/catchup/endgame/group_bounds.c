#include "catchup/endgame/group_bounds.h"

enum { GROWTH_WEIGHT = 12, CUT_WEIGHT = 5, ANY_CUT_BONUS = 12 };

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
    Bits ring = board->around[cell] & set;
    if (!ring)
        return true;
    Bits arc = bit(lowest(ring));
    for (int step = 0; step < 2; step++)
        arc = with_neighbours(board, arc) & ring;
    return arc == ring || flood_fill(board, arc, ring) == ring;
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

static inline void add_stone(const Board *board, GroupBounds *bounds, int cell) {
    Bits group = group_with(board, cell, bounds->stones ^ bounds->largest);
    if (bounds->halo & bit(cell)) {
        bounds->halo |= group == bit(cell) ? board->around[cell] : with_neighbours(board, group);
        bounds->largest |= group;
    } else if (count(group) > count(bounds->largest)) {
        bounds->largest = group;
        bounds->halo = with_neighbours(board, group);
    }
    bounds->stones |= bit(cell);
    bounds->score = (uint8_t)count(bounds->largest);
    if (bounds->reach & bit(cell))
        remove_from_opponent_reach(board, bounds, cell);
}

GroupBounds bounds_with(const Board *board, const GroupBounds *before, int cell) {
    GroupBounds bounds = *before;
    add_stone(board, &bounds, cell);
    bounds.has_won = has_won(board, &bounds);
    return bounds;
}

static uint8_t bounds_gain_of_stone(const Board *board, const GroupBounds *before, int cell) {
    GroupBounds after = *before;
    add_stone(board, &after, cell);
    int growth = after.score - before->score, cut = before->reach_size - after.reach_size;
    int gain = GROWTH_WEIGHT * growth + CUT_WEIGHT * cut + ANY_CUT_BONUS * (cut > 0);
    return (uint8_t)(gain < 255 ? gain : 255);
}

const CachedBounds *cached_ratings(const Board *board, const Rings *rings, BoundsCache *cache,
                                   const GroupBounds *bounds, Bits cells) {
    CachedBounds *slot = cache_slot(cache, bounds->stones);
    if (slot->bounds.stones != bounds->stones) {
        slot->bounds = *bounds;
        slot->rated = 0;
    }
    if (!slot->rated)
        slot->rings = rings_of(rings, bounds->stones);
    for (Bits unrated = cells & ~slot->rated; unrated;) {
        int cell = take_lowest(&unrated);
        slot->gain[cell] = bounds_gain_of_stone(board, bounds, cell);
    }
    slot->rated |= cells;
    return slot;
}
