/* The search that the network guides. Each simulation adds one node, and chooses its moves by their
 * values and their priors (PUCT). */
#ifndef CATCHUP_MCTS_PUCT_H
#define CATCHUP_MCTS_PUCT_H

#include "catchup/mcts/puct_node.h"
#include "catchup/mcts/tree.h"

Node *puct_add_root(Tree *tree, const State *state);

/* Writes the node's pages, making those that are missing. With `all`, it has every move then. */
void puct_load_pages(Tree *tree, PuctNode *node, bool all, PuctNode *pages[MAX_PAGES]);

/* Starts a simulation, and finishes the oldest one if that makes `at_once` under way. */
void puct_simulate(Tree *tree, Node *root, unsigned at_once, Budget *budget);

/* Finishes all that are under way. */
void puct_finish(Tree *tree, Budget *budget);

Tally puct_tally(const Node *node);

/* `tallies` must be all zeros. Of moves that mirror each other, only one is searched. */
void puct_tally_moves(const NodeTable *table, const Node *node, Tally tallies[SLOTS]);

#endif
