/* Simultaneous-move Monte Carlo tree search, with regret matching at each node. */
#ifndef COMPLEXITY_MCTS_TREE_H
#define COMPLEXITY_MCTS_TREE_H

#include <stddef.h>

#include "complexity/value/network.h"
#include "core/control.h"

/* One thread's tree. */
typedef struct Tree Tree;

enum { SMALLEST_TREE = 1 << 16, LARGEST_TREE_BITS = 33 };

typedef struct {
    float exploration;      /* the chance of a random move; above 0 */
    float visits_to_expand; /* of a joint move, before it gets a node */
    float prior_weight;     /* of a new node's first value, against that of its visits */
} TreeParams;

/* The `evaluator`, if there is one, has the network for the leaves. NULL if memory ran out. A full
 * tree stops growing and goes on learning. */
Tree *tree_new(const Rules *rules, TreeParams params, const Evaluator *evaluator, size_t bytes);

void tree_free(Tree *tree);

/* Starts afresh from an open position. `payoffs` is White's for each outcome, out of WIN. */
void tree_reset(Tree *tree, const Lists *lists, const OutcomeLabels *payoffs, uint64_t seed);

/* Simulates until the budget ends, and at least once. */
void tree_search(Tree *tree, Budget *budget);

/* White's estimated score. */
double tree_value(const Tree *tree);

/* The average strategy of `side` at the root, by slot. */
void tree_strategy(const Tree *tree, int side, double *probabilities);

/* White's estimated score for each slot of `side` against the opponent's `probabilities`. */
void tree_scores(const Tree *tree, int side, const double *probabilities, double *scores);

#endif
