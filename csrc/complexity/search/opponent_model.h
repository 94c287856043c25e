/* A model of an opponent who looks only one turn ahead. */
#ifndef COMPLEXITY_SEARCH_OPPONENT_MODEL_H
#define COMPLEXITY_SEARCH_OPPONENT_MODEL_H

#include "complexity/replay/replays.h"

/* Writes the strategy of `side` by slot, given White's `payoffs`. False if memory ran out. */
bool one_turn_strategy(const Rules *rules, const Lists *lists, const OutcomeLabels *payoffs,
                       int side, double *probabilities);

#endif
