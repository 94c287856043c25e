/* Who is likely to end with each cell in their largest group, by a guided tree. */
#ifndef CATCHUP_MCTS_OWNERSHIP_H
#define CATCHUP_MCTS_OWNERSHIP_H

#include "catchup/mcts/tree.h"

/* Writes the mover's ownership of each cell: the mean of `net_ownership` over the ends of the
 * tree's main lines. The search itself spends nothing on it. The game may be over. */
void read_ownership(const Tree *tree, State state, float ownership[SLOTS]);

#endif
