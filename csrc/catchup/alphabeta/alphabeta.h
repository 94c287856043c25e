/* Depth-limited alpha-beta over whole turns, with `estimate` at the horizon. */
#ifndef CATCHUP_ALPHABETA_ALPHABETA_H
#define CATCHUP_ALPHABETA_ALPHABETA_H

#include <stddef.h>

#include "catchup/endgame/node_counter.h"
#include "catchup/rules/rings.h"

/* A value is an estimate, or plus or minus WON for a proof. */
enum { WON = 30000, BELOW_ANY_VALUE = -WON - 1 };

typedef struct {
    Bits mine, theirs, best_turn;
    int16_t lower, upper;
    uint8_t stones, depth;
} AlphaBetaEntry;

/* One thread's search. */
typedef struct {
    _Alignas(64) const Board *board;
    const Rings *rings;
    AlphaBetaEntry *table;
    size_t entries;
    bool table_is_blank;
    NodeCounter counter;
    uint32_t history[2][SLOTS]; /* by the parity of the depth */
} AlphaBeta;

typedef struct {
    Bits stones;
    int value;
    uint64_t nodes;
} ValuedTurn;

/* The `capacity` best turns that are worth more than `floor`, in no order. */
typedef struct {
    ValuedTurn *turns;
    size_t capacity, count;
    int floor;
} Shortlist;

/* False if there is no memory. */
bool alphabeta_init(AlphaBeta *search, const Board *board, const Rings *rings, size_t bytes);
void alphabeta_free(AlphaBeta *search);
void alphabeta_clear(AlphaBeta *search);

/* Searches the root's `turn` to `depth` turns, and sets its value. False if the budget ran out. */
bool alphabeta_value(AlphaBeta *search, State root, int depth, Budget *budget, ValuedTurn *turn);

/* Searches share number `part` of the root's turns, out of `parts`, and adds the best to `list`
 * with exact values. False if the budget ran out; what was listed until then stands. */
bool alphabeta_list(AlphaBeta *search, State root, int depth, Budget *budget, int part, int parts,
                    Shortlist *list);

/* The best turn that the transposition table has for `state`, or no stones. */
Bits alphabeta_reply(const AlphaBeta *search, State state);

#endif
