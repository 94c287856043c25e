/* Wins by counting, with no search.
 *
 * An empty cell beside a side's largest group adds at least one to it, and a cell in the opponent's
 * reach takes at least one from that, so each cell is worth 0, 1 or 2 points whatever else is
 * played. The side takes the best two that are left each turn, and the opponent at most three. If
 * those points close the gap, it wins, whoever gets the bonus. */
#ifndef CATCHUP_ENDGAME_COUNTING_H
#define CATCHUP_ENDGAME_COUNTING_H

#include "catchup/endgame/group_bounds.h"
#include "catchup/endgame/transposition_table.h"

enum { SURE_STONES = 2, CELLS_PER_ROUND = SURE_STONES + 3 };

/* How many of `cells` a side gets when the opponent first takes `head_start`. A head start of -1
 * is a third stone for the side itself. */
static inline int sure_share(int cells, int head_start) {
    int left = cells - (head_start < 0 ? 1 : head_start);
    if (left < 0)
        return 0;
    unsigned rounds = (unsigned)left / CELLS_PER_ROUND, rest = (unsigned)left % CELLS_PER_ROUND;
    return (head_start < 0) +
           (int)(rounds * SURE_STONES + (rest < SURE_STONES ? rest : SURE_STONES));
}

/* The fewest cells whose sure share is `share`, which is above 0. */
static inline int cells_for_share(int share, int head_start) {
    int later = share - (head_start < 0);
    if (!later)
        return 1;
    return (head_start < 0 ? 1 : head_start) + later + (later - 1) / SURE_STONES * 3;
}

static inline Bits lowest_cells(Bits set, int wanted) {
    Bits rest = set;
    while (wanted--)
        rest &= rest - 1;
    return set ^ rest;
}

/* The empty cells that assure `side` of a win by counting, or none if counting cannot tell. The
 * side must not have won already. */
static inline Bits cells_that_win(const Board *board, const GroupBounds *side, Bits empty,
                                  int head_start) {
    Bits twos = side->halo & side->reach & empty, ones = (side->halo ^ side->reach) & empty;
    int from_twos = sure_share(count(twos), head_start);
    int points = from_twos + sure_share(count(twos | ones), head_start);
    int needed = side->reach_size - side->score + 1;
    if (points < needed - 1 || side->next_reach >= side->score || !side->stones)
        return 0;
    if (points < needed) {
        /* Level largest groups mean that nothing was joined or cut off: second groups decide. */
        if (!points ||
            count(largest_group(board, side->stones ^ side->largest)) <= side->next_reach)
            return 0;
        needed = points;
    }
    if (2 * from_twos >= needed)
        return lowest_cells(twos, cells_for_share((needed + 1) / 2, head_start));
    return twos | lowest_cells(ones, cells_for_share(needed - from_twos, head_start) - count(twos));
}

/* The verdict for the mover `me` if counting gives one. `them` must not have won already. */
static inline Verdict verdict_by_counting(const Board *board, const GroupBounds *me,
                                          const GroupBounds *them, int stones) {
    Bits empty = board->full ^ me->stones ^ them->stones, zone;
    if (me->has_won)
        return (Verdict){0, PROOF_WIN, 0};
    if ((zone = cells_that_win(board, me, empty, 0)) && stones >= SURE_STONES)
        return (Verdict){zone, PROOF_WIN, SURE_STONES};
    if (count(empty) <= stones)
        return (Verdict){empty, PROOF_WIN, (uint8_t)count(empty)};
    if (stones == 3 && (zone = cells_that_win(board, me, empty, -1)))
        return (Verdict){zone, PROOF_WIN, 3};
    if ((zone = cells_that_win(board, them, empty, stones)))
        return (Verdict){zone, PROOF_LOSS, (uint8_t)stones};
    return (Verdict){0};
}

#endif
