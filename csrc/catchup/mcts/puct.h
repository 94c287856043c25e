/* The search that the network guides. Each simulation adds one node, and chooses its moves by their
 * values and their priors (PUCT).
 *
 * One more visit hardly changes a move that has many, so such a move gets a batch of simulations
 * at a time. That spares the top of the tree most of its work, and keeps threads out of each
 * other's way there.
 *
 * Tried, with no gain in a match: refreshing a turn's values from the other orders of its stones,
 * more exploration at the root or where the model is unsure, correcting priors from the search's
 * own results, a least prior, a final contest of the best turns, and counting on mistakes. */
#ifndef CATCHUP_MCTS_PUCT_H
#define CATCHUP_MCTS_PUCT_H

#include "catchup/mcts/puct_node.h"
#include "catchup/mcts/tree.h"

/* Evaluates a state that had no node, and returns its node. */
Node *puct_add_node(Tree *tree, const State *state);

/* Fills `pages` with the node's pages of moves, making any that are missing. With `all`, it makes a
 * page for every move; otherwise it adds one only when the last has been tried in full. */
void puct_load_pages(Tree *tree, PuctNode *node, bool all, PuctNode *pages[MAX_PAGES]);

/* Runs up to `simulations`, and returns how many. It stops early at a proof or a full table. */
uint32_t puct_simulate(const Walker *walker, Node *root, uint32_t simulations);

Tally puct_tally(const Node *node);

/* Writes each move's results into `tallies`, which must be all zeros. Of moves that mirror each
 * other, only one is searched. */
void puct_tally_moves(const NodeTable *table, const Node *node, Tally tallies[SLOTS]);

#endif
