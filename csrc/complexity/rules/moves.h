/* Moves, as insertions into a list. */
#ifndef COMPLEXITY_RULES_MOVES_H
#define COMPLEXITY_RULES_MOVES_H

#include <string.h>

#include "complexity/rules/rules.h"
#include "core/random.h"

/* A move: 8 * the place in the list + the order to insert there. Slots that give the same list are
 * one move, and the lowest of them is its canonical slot. */
typedef int Slot;

/* SLOT_ROOM is the slots of the longest list, rounded up to whole vectors. */
enum { NO_SLOT = -1, SLOT_ROOM = ORDERS * LONGEST_LIST };

static inline int slot_count(const Lists *lists) { return ORDERS * (lists->length + 1); }

static inline bool is_canonical_slot(const Lists *lists, int side, Slot slot) {
    return slot < ORDERS || lists->orders[side][slot / ORDERS - 1] != slot % ORDERS;
}

static inline Slot canonical_slot(const Lists *lists, int side, Slot slot) {
    while (!is_canonical_slot(lists, side, slot))
        slot -= ORDERS;
    return slot;
}

/* Lists the 7 * length + 8 distinct moves, and returns their number. */
static inline int distinct_moves(const Lists *lists, int side, Slot *slots) {
    int count = 0;
    for (Slot slot = 0; slot < slot_count(lists); slot++)
        if (is_canonical_slot(lists, side, slot))
            slots[count++] = slot;
    return count;
}

static inline void insert_order(Order *to, const Order *from, int length, Slot slot) {
    int place = slot / ORDERS;
    memcpy(to, from, LIST_ROOM);
    to[place] = slot % ORDERS;
    for (int index = place; index < length; index++)
        to[index + 1] = from[index];
}

/* The lists after `side` plays `own` and the opponent plays `other`. */
static inline void play_turn(const Rules *rules, Lists *after, const Lists *before, int side,
                             Slot own, Slot other) {
    after->length = before->length + 1;
    after->closed = before->closed;
    after->start = before->start;
    insert_order(after->orders[side], before->orders[side], before->length, own);
    insert_order(after->orders[!side], before->orders[!side], before->length, other);
    if (after->length >= rules->options.window)
        close_steps(rules, after);
}

/* The position's hash. Closed steps count only by the tanks they leave, so many pasts share one. */
static inline uint64_t lists_key(const Lists *lists, uint64_t salt) {
    uint64_t key = salt + (uint64_t)lists->length;
    if (lists->closed) {
        uint64_t tanks;
        memcpy(&tanks, &lists->start, sizeof tanks);
        key ^= fold_product(tanks ^ 0x2d358dccaa6c78a5, 0x8bb84b93962eacc9);
    }
    for (int first = 0; first <= lists->length; first += 8) {
        uint64_t white, black;
        memcpy(&white, lists->orders[WHITE] + first, 8);
        memcpy(&black, lists->orders[BLACK] + first, 8);
        key = fold_product(key ^ 0xa0761d6478bd642f, 0x9e3779b97f4a7c15) ^ white ^ black << 4;
    }
    return fold_product(key ^ 0xe7037ed1a0b428db, 0x8ebc6af09c88c6e3);
}

#endif
