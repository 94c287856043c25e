#include "catchup/standing.h"

enum { WORTH_OF_GROWTH = 12, WORTH_OF_CUT = 5, WORTH_OF_ANY_CUT = 12 };

static void find_reach(const Board *board, Standing *standing) {
    Bits others = board->full & ~standing->stones;
    standing->reach = largest_group(board, others);
    standing->reach_size = (uint8_t)count(standing->reach);
    standing->next_reach = (uint8_t)count(largest_group(board, others ^ standing->reach));
}

static bool has_won(const Board *board, const Standing *standing) {
    if (standing->score != standing->reach_size)
        return standing->score > standing->reach_size;
    return outranks(board, standing->stones ^ standing->largest,
                    board->full ^ standing->stones ^ standing->reach);
}

Standing standing_of(const Board *board, Bits stones) {
    Standing standing = {.stones = stones, .largest = largest_group(board, stones)};
    standing.halo = spread(board, standing.largest);
    standing.score = (uint8_t)(count(standing.largest) + !stones);
    find_reach(board, &standing);
    standing.has_won = stones && has_won(board, &standing);
    return standing;
}

/* Whether the cells of `set` around `cell` stay in touch without it. */
static bool joined_around(const Board *board, int cell, Bits set) {
    Bits ring = board->around[cell] & set;
    if (!ring)
        return true;
    Bits arc = bit(lowest(ring));
    for (int step = 0; step < 2; step++)
        arc = spread(board, arc) & ring;
    return arc == ring || flood(board, arc, ring) == ring;
}

static void cut_reach(const Board *board, Standing *standing, int cell) {
    Bits rest = standing->reach ^ bit(cell);
    standing->reach = joined_around(board, cell, rest) ? rest : largest_group(board, rest);
    standing->reach_size = (uint8_t)count(standing->reach);
    int cut_off = count(rest) - standing->reach_size;
    if (cut_off > standing->next_reach)
        standing->next_reach = (uint8_t)cut_off;
    if (standing->next_reach >= standing->reach_size)
        find_reach(board, standing);
}

static inline void add_stone(const Board *board, Standing *standing, int cell) {
    Bits group = group_with(board, cell, standing->stones ^ standing->largest);
    if (standing->halo & bit(cell)) {
        standing->halo |= group == bit(cell) ? board->around[cell] : spread(board, group);
        standing->largest |= group;
    } else if (count(group) > count(standing->largest)) {
        standing->largest = group;
        standing->halo = spread(board, group);
    }
    standing->stones |= bit(cell);
    standing->score = (uint8_t)count(standing->largest);
    if (standing->reach & bit(cell))
        cut_reach(board, standing, cell);
}

Standing standing_with(const Board *board, const Standing *before, int cell) {
    Standing standing = *before;
    add_stone(board, &standing, cell);
    standing.has_won = has_won(board, &standing);
    return standing;
}

static uint8_t worth_of(const Board *board, const Standing *before, int cell) {
    Standing after = *before;
    add_stone(board, &after, cell);
    int growth = after.score - before->score, cut = before->reach_size - after.reach_size;
    int worth = WORTH_OF_GROWTH * growth + WORTH_OF_CUT * cut + WORTH_OF_ANY_CUT * (cut > 0);
    return (uint8_t)(worth < 255 ? worth : 255);
}

const CachedStanding *cached_ratings(const Board *board, const Rings *rings, StandingCache *cache,
                                     const Standing *standing, Bits cells) {
    CachedStanding *slot = cache_slot(cache, standing->stones);
    if (slot->standing.stones != standing->stones) {
        slot->standing = *standing;
        slot->rated = 0;
    }
    if (!slot->rated)
        slot->rings = rings_of(rings, standing->stones);
    for (Bits unrated = cells & ~slot->rated; unrated;) {
        int cell = take_lowest(&unrated);
        slot->worth[cell] = worth_of(board, standing, cell);
    }
    slot->rated |= cells;
    return slot;
}
