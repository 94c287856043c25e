/* A static guess at who is ahead, for the depth-limited search. */
#ifndef CATCHUP_ALPHABETA_ESTIMATE_H
#define CATCHUP_ALPHABETA_ESTIMATE_H

#include "catchup/rules/state.h"

enum { ESTIMATE_PER_LOGIT = 1000, LARGEST_ESTIMATE = 20000 };

/* The log-odds that the mover wins, times ESTIMATE_PER_LOGIT, at the start of a turn. */
int estimate(const Board *board, const State *state);

#endif
