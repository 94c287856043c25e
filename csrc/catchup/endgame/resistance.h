/* How hard a lost position is to win against. */
#ifndef CATCHUP_ENDGAME_RESISTANCE_H
#define CATCHUP_ENDGAME_RESISTANCE_H

#include "catchup/endgame/prover.h"

/* How many of the mover's turns win, counting no further than `enough`. -1 if the effort, which is
 * for all of them together, did not suffice. */
int count_winning_turns(Prover *prover, State state, int enough, Effort effort);

#endif
