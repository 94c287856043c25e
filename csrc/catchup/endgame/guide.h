/* The guide is a model of what proofs cost. It only orders the search, and never decides a result.
 *
 * It is a network like the tree search's. Its priors favour the win that is cheapest to prove, and
 * in place of the margin it gives the ease: the number of empty cells, less the base 2 logarithm of
 * the nodes that a proof takes. The ease is negative if the mover loses. */
#ifndef CATCHUP_ENDGAME_GUIDE_H
#define CATCHUP_ENDGAME_GUIDE_H

#include "catchup/nn/net.h"

enum { MAX_PROPOSALS = 48, NODES_PER_EVALUATION = 10 };

typedef struct {
    Bits turn;
    float ease; /* for the side that plays it */
    float cost; /* of proving that it wins, in nodes */
    bool is_refined;
} Proposal;

typedef struct {
    int length, evaluations;
    Proposal at[MAX_PROPOSALS];
} Proposals;

/* The nodes that it should take to prove a win. A negative ease makes that very many. */
float cost_of_win(int empties, float ease);

/* Adds the turn unless it is there, or the list is full. Its cost is 0 until it is estimated. */
void propose(Proposals *list, Bits turn);

/* Adds the turns whose priors are at least `least` times the likeliest turn's. `first` is the
 * guide's evaluation of `state`. */
void propose_likely(Proposals *list, const Net *guide, State state, const Evaluation *first,
                    float least);

/* Gives the ease and the cost to each turn that has none. */
void estimate_proposals(Proposals *list, const Net *guide, State state);

#endif
