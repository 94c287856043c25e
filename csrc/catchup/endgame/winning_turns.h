/* Counts a position's winning turns: the fewer there are, the harder it is for a person to win. */
#ifndef CATCHUP_ENDGAME_WINNING_TURNS_H
#define CATCHUP_ENDGAME_WINNING_TURNS_H

#include "catchup/endgame/prover.h"

/* How many of the mover's turns win, counting no further than `enough`. -1 if the effort, which is
 * for all of them together, did not suffice. */
int count_winning_turns(Prover *prover, State state, int enough, Effort effort);

#endif
