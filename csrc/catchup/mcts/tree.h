/* Monte Carlo tree search, one stone a ply, with proofs backed up.
 *
 * With playouts, each thread grows a tree of its own, since a simulation is too short to pay for
 * passing nodes between cores. Between steps of the search, the trees pool what their busy nodes
 * have learned. Guided trees would all grow alike, so there one thread grows the tree, and the
 * others help to evaluate its leaves. */
#ifndef CATCHUP_MCTS_TREE_H
#define CATCHUP_MCTS_TREE_H

#include "catchup/endgame/prover.h"
#include "catchup/mcts/eval_queue.h"
#include "catchup/mcts/node_table.h"
#include "core/control.h"

enum { MAX_TREES = 256, MAX_BUSY_NODES = 2048, MAX_HELPERS = 7, LONGEST_PATH = 2 * SLOTS };

/* The way down from the root. */
typedef struct {
    int length;
    uint8_t move[LONGEST_PATH];
    uint8_t mover[LONGEST_PATH + 1]; /* of each node, and then of the leaf */
    Node *node[LONGEST_PATH];
} Path;

typedef struct {
    _Alignas(64) const Board *board;
    const Evaluator *evaluator;
    SearchParams params;
    Prover *prover; /* tries to settle nodes as they gather simulations; may be NULL */
    bool broad;     /* whether a guided search doubts the priors of the root's turn */
    NodeTable table;
    Random random;
    int busy_count;
    Node *busy[MAX_BUSY_NODES];
    uint64_t collected;
    Path request_paths[MAX_REQUESTS];
    EvalQueue queue;
} Tree;

/* `tree` must be all zeros. False if there is no memory. */
bool tree_init(Tree *tree, const Board *board, const Evaluator *evaluator, SearchParams params,
               size_t bytes);
void tree_free(Tree *tree);

/* Forgets everything. */
void tree_reset(Tree *tree, Random random);

/* The state's node, which is made if there is none. The game must not be over. */
Node *tree_node(Tree *tree, const State *state);

/* Simulates from `root` until the budget is spent or the root is proven.
 * A proof ends the budget for the other trees too. Runs at least once if there is no proof. */
Proof tree_search(Tree *tree, State root, int helpers, Budget *budget);

/* For each of a guided search's `helpers`, on its own thread. Returns when the search has. */
void tree_help(Tree *tree, Budget *budget);

/* No search may be running. */
void trees_pool(Tree trees[], int count);

#endif
