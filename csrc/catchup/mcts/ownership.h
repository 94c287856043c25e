/* Who is likely to end with each cell in their largest group, by a guided tree. */
#ifndef CATCHUP_MCTS_OWNERSHIP_H
#define CATCHUP_MCTS_OWNERSHIP_H

#include "catchup/mcts/tree.h"

/* For the mover, as `net_ownership` gives it: a mean over the ends of the tree's main lines. It is
 * worked out here, so that the search spends nothing on it. The game may be over. */
void read_ownership(const Tree *tree, State state, float ownership[SLOTS]);

#endif
