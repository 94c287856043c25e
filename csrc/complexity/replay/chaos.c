#include "complexity/replay/replays.h"

/* A bit for each tank that is left after the lists' steps. */
static unsigned survivors(const Rules *rules, const Lists *lists) {
    Tanks tanks = lists->start;
    for (int step = 0; step < lists->length; step++)
        play_step(rules, &tanks, lists->orders[WHITE][step], lists->orders[BLACK][step]);
    unsigned alive = 0;
    for (int tank = 0; tank < TANKS; tank++)
        alive |= (unsigned)(tanks.at[tank] != DESTROYED) << tank;
    return alive;
}

int count_upsetting_moves(const Rules *rules, const Lists *lists, int side) {
    Slot slots[SLOT_ROOM];
    Lists changed =
        *lists; /* It keeps its length, so the order that is pushed out is not played. */
    unsigned before = survivors(rules, lists);
    int upsetting = 0;
    for (int move = distinct_moves(lists, side, slots); move--;) {
        insert_order(changed.orders[side], lists->orders[side], lists->length, slots[move]);
        upsetting += survivors(rules, &changed) != before;
    }
    return upsetting;
}
