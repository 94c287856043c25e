/* Monte Carlo tree search, one stone a ply, with proofs backed up. Its leaves are evaluated by
 * playouts (rave.h), or by the network, which then also guides it (puct.h).
 *
 * With playouts, each thread grows a tree of its own, since a simulation is too short to pay for
 * passing nodes between cores. Between steps of the search, the trees pool what their busy nodes
 * have learned. Guided trees would all grow alike, so there one thread grows the tree, and the
 * others help to evaluate its leaves. */
#ifndef CATCHUP_MCTS_TREE_H
#define CATCHUP_MCTS_TREE_H

#include "catchup/endgame/prover.h"
#include "catchup/mcts/eval_queue.h"
#include "catchup/mcts/evaluator.h"
#include "catchup/mcts/node_table.h"
#include "catchup/mcts/params.h"
#include "core/control.h"

enum { MAX_TREES = 256, MAX_BUSY_NODES = 2048, MAX_HELPERS = 7, LONGEST_PATH = 2 * SLOTS };

/* A guided simulation's way down from the root. */
typedef struct {
    int length;
    struct {
        struct PuctNode *node, *page;
        int edge;
    } step[LONGEST_PATH];
} PuctPath;

typedef struct {
    _Alignas(64) const Board *board;
    const Evaluator *playouts; /* the tree has either these or a net */
    const Net *net;
    SearchParams params;
    Prover *prover; /* tries to settle nodes as they gather simulations; may be NULL */
    bool broad;     /* whether a guided search doubts the priors of the root's turn */
    bool proofless; /* whether it ignores proofs, so as to find the margin of a decided game */
    NodeTable table;
    Random random;
    int busy_count;
    Node *busy[MAX_BUSY_NODES];
    uint64_t collected;
    PuctPath paths[MAX_REQUESTS];
    EvalQueue queue;
} Tree;

/* `tree` must be all zeros. `net` may be NULL. False if there is no memory. */
bool tree_init(Tree *tree, const Board *board, const Evaluator *playouts, const Net *net,
               SearchParams params, size_t bytes);
void tree_free(Tree *tree);

/* Forgets everything. */
void tree_reset(Tree *tree, Random random);

/* The state's node, which is made if there is none. The game must not be over. */
Node *tree_node(Tree *tree, const State *state);

/* For a node that starts a turn, on each visit: hands it to the exact search when that is due. */
void tree_try_to_prove(Tree *tree, Node *node, Budget *budget);

/* Simulates from `root` until the budget is spent or the root is proven.
 * A proof ends the budget for the other trees too. Runs at least once if there is no proof. */
Proof tree_search(Tree *tree, State root, int helpers, Budget *budget);

/* For each of a guided search's `helpers`, on its own thread. Returns when the search has. */
void tree_help(Tree *tree, Budget *budget);

#endif
