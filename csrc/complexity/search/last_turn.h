/* The last turn before the horizon, where nearly all the time goes. */
#ifndef COMPLEXITY_SEARCH_LAST_TURN_H
#define COMPLEXITY_SEARCH_LAST_TURN_H

#include "complexity/matrix/score.h"
#include "complexity/matrix/simplex.h"
#include "complexity/replay/replays.h"

/* The scratch space of `solve_last_turn`. */
typedef struct {
    int lines_played; /* the rows and columns replayed, for the caller to measure work by */
    Score slack;      /* how far apart the bounds may stay; 0 to solve exactly */
    int count[2];
    Slot slots[2][MAX_MOVES];
    Tableau tableau;
    int32_t totals[2][SLOT_ROOM]; /* each slot's payoffs against all the opponent's moves so far */
    uint8_t lines[2][MAX_MOVES * SLOT_ROOM]; /* for each move, the payoff of every reply */
} LastTurn;

/* Solves one turn's matrix game until its bounds meet `cutoff`. `payoffs` has each side's. The
 * search starts from `hint`, and leaves the likeliest moves there. */
Bounds solve_last_turn(LastTurn *turn, const Rules *rules, const OutcomeLabels payoffs[2],
                       const Lists *lists, Cutoff cutoff, Hint *hint);

#endif
