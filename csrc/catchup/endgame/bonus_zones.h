/* The cells that a proof needs because it relies on who gets the bonus. */
#ifndef CATCHUP_ENDGAME_BONUS_ZONES_H
#define CATCHUP_ENDGAME_BONUS_ZONES_H

#include "catchup/endgame/frame.h"

/* The cells to add to the zone of a reply that needs its third stone. The mover's largest group
 * must stay. If the turn had to grow it, no other group may be able to be as large already, not
 * even by the turn's own stones. */
static inline Bits zone_that_keeps_bonus(const Board *board, const Frame *frame,
                                         const GroupBounds *me, Bits zone) {
    Bits elsewhere = (me->stones | (frame->empty & ~zone)) & ~me->halo;
    bool rivalled = me->score > frame->me->score && count(elsewhere) >= me->score &&
                    count(largest_group(board, elsewhere)) >= me->score;
    return me->largest | (rivalled ? frame->empty : 0);
}

/* The cells to add to the zone of a win that must not give the bonus: a group of the loser that is
 * large enough to withhold it. The older the group, the fewer of the loser's turns the proof
 * depends on. */
static inline Bits zone_that_withholds_bonus(Rules rules, const Frame *frame,
                                             const GroupBounds *me) {
    bool grew = me->score > frame->me->score;
    if (!opponent_gets_bonus(rules, grew, me->score, 1))
        return 0;
    while (frame->parent &&
           !opponent_gets_bonus(rules, grew, me->score, frame->parent->me->score)) {
        if (!frame->parent->parent)
            return frame->parent->me->largest;
        frame = frame->parent->parent;
    }
    return frame->them->largest;
}

#endif
