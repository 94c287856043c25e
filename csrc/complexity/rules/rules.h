/* Complexity's rules, one replay at a time. The fast replays are checked against these. */
#ifndef COMPLEXITY_RULES_RULES_H
#define COMPLEXITY_RULES_RULES_H

#include <stdbool.h>
#include <stdint.h>

enum { WHITE, BLACK };
enum { CELLS = 16, WAYS = 4, TANKS = 4, ORDERS = 8, LONGEST_LIST = 100, LIST_ROOM = 104 };

/* A cell is ON_BOARD + 4 * rank + file. A byte shuffle looks only at the low four bits, and gives
 * 0 for an index with the top bit set: so whatever a destroyed tank is told, it heads NOWHERE. */
enum { NOWHERE = 0, ON_BOARD = 0x10, DESTROYED = 0xFF };

typedef uint8_t Order; /* 4 * tank + way, with the ways in the order up, down, left, right */

/* The four tanks, in the order White 1, White 2, Black 1, Black 2. */
typedef struct {
    uint8_t at[TANKS];
    uint8_t aim[TANKS]; /* the cell in front of the cannon; NOWHERE at an edge or a wall */
} Tanks;

typedef struct {
    bool pivot, follow, head_on_harms, mutual_draws;
    int turns;
    int window; /* the last places that an order may take; above LONGEST_LIST for all of them */
} Options;

typedef struct {
    Options options;
    uint8_t next[WAYS][CELLS], second[WAYS][CELLS]; /* one and two cells on */
    uint8_t exits[CELLS];                           /* a bit for each way that leads somewhere */
    Tanks start;
} Rules;

/* A position. Steps before the window can never change, so only the tanks after them are kept.
 * Replays, slots and places all start from there. */
typedef struct {
    int length;                 /* of `orders` */
    int closed;                 /* the steps before them */
    Tanks start;                /* after those steps */
    Order orders[2][LIST_ROOM]; /* zero past the end */
} Lists;

/* The turns left in the game, the next one included. */
static inline int turns_left(const Rules *rules, const Lists *lists) {
    return rules->options.turns - lists->closed - lists->length;
}

/* How a replay ends: 3 * White's tanks + Black's. */
typedef uint8_t Outcome;
enum { BOTH_OUT = 0, OUTCOMES = 9 };

static inline int tanks_left(Outcome outcome, int side) {
    return side == WHITE ? outcome / 3 : outcome % 3;
}

static inline bool ends_game(const Rules *rules, Outcome outcome) {
    if (outcome == BOTH_OUT)
        return rules->options.mutual_draws;
    return !tanks_left(outcome, WHITE) || !tanks_left(outcome, BLACK);
}

/* `start` is each tank's 4 * cell + way, and `walls` has a bit per cell; cells count from 0. */
void rules_init(Rules *rules, Options options, const uint8_t *start, unsigned walls);

/* Moves the tanks by one order of each side, and then fires every cannon. Returns a bit for each
 * side whose ordered tank turned. */
unsigned play_step(const Rules *rules, Tanks *tanks, Order white, Order black);

typedef struct {
    Tanks moved;     /* before the shots */
    unsigned turned; /* as `play_step` returns it */
    unsigned shots;  /* bit TANKS * shooter + victim */
} StepEvents;

/* `play_step`, for showing to a person. A side with a bit in `idle` gives no order. */
StepEvents trace_step(const Rules *rules, Tanks *tanks, Order white, Order black, unsigned idle);

/* Plays the first orders for good, until the rest and one more fit the window. */
void close_steps(const Rules *rules, Lists *lists);

Outcome outcome_of(const Tanks *tanks);

/* Plays both lists from their start to their end, and returns which tanks are left. */
Outcome replay(const Rules *rules, const Lists *lists);

#endif
