/* Reads whole turns out of the trees of a search. No search may be running. */
#ifndef CATCHUP_MCTS_READOUT_H
#define CATCHUP_MCTS_READOUT_H

#include "catchup/mcts/tree.h"

typedef struct {
    Bits stones;
    Tally tally;
    double merit;
} TurnTally;

typedef struct {
    TurnTally *turns; /* best first; the caller frees it */
    size_t count;
    double most_visits;
    double heat[SLOTS]; /* the share of the visits that went to turns with a stone on the cell */
} TurnList;

/* Every turn from `root` that was tried, in any order of its stones. False if there is no memory.
 */
bool read_turns(const Tree trees[], int count, State root, TurnList *list);

/* The visits and results of `state`, summed over the trees. */
Tally read_tally(const Tree trees[], int count, State state);

/* The proven or else most visited turn, or no stones if the trees have too little to go by. */
Bits read_likely_turn(const Tree trees[], int count, State state);

/* Writes each move's results. A move that is illegal or mirrors another gets all zeros. */
void tally_moves(const Tree *tree, const Node *node, Tally tallies[SLOTS]);

/* The score that ranks unproven turns: like a lower confidence bound on the turn's mean. */
double merit(const Tree *tree, Tally tally, double most_visits);

#endif
