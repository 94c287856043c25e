/* Monte Carlo tree search, one stone a ply, with RAVE and with proofs backed up.
 *
 * Each thread grows a tree of its own, since a simulation is too short to pay for passing nodes
 * between cores. Between steps of the search, the trees pool what their busy nodes have learned. */
#ifndef CATCHUP_TREE_H
#define CATCHUP_TREE_H

#include "catchup/evaluator.h"
#include "catchup/prover.h"
#include "catchup/store.h"
#include "core/control.h"

enum { MOST_TREES = 256, MOST_BUSY_NODES = 2048 };

typedef struct {
    _Alignas(64) const Board *board;
    const Evaluator *evaluator;
    Prover *prover; /* tries to settle nodes as they gather simulations; may be NULL */
    Store store;
    Random random;
    int busy_count;
    Node *busy[MOST_BUSY_NODES];
} Tree;

/* False if there is no memory. */
bool tree_init(Tree *tree, const Board *board, const Evaluator *evaluator, size_t bytes);
void tree_free(Tree *tree);

/* Forgets everything. */
void tree_reset(Tree *tree, Random random);

/* Simulates from `root`, the start of a turn, until the budget is spent or the root is proven.
 * A proof ends the budget for the other trees too. Runs at least once if there is no proof. */
Proof tree_search(Tree *tree, State root, Budget *budget);

/* No search may be running. */
void trees_pool(Tree trees[], int count);

#endif
