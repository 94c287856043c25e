/* Monte Carlo tree search, one stone a ply, with proofs backed up. Its leaves are evaluated by
 * playouts (rave.h), or by the network, which then also guides it (puct.h).
 *
 * With playouts, each thread grows a tree of its own, since a simulation is too short to pay for
 * passing nodes between cores. Between steps of the search, the trees pool what their busy nodes
 * have learned. A guided search has one tree, and all threads walk it. */
#ifndef CATCHUP_MCTS_TREE_H
#define CATCHUP_MCTS_TREE_H

#include "catchup/endgame/prover.h"
#include "catchup/mcts/evaluator.h"
#include "catchup/mcts/node_table.h"
#include "catchup/mcts/params.h"
#include "core/control.h"

enum { MAX_THREADS = 256, MAX_BUSY_NODES = 2048, LONGEST_PATH = 2 * SLOTS };

typedef struct {
    NodeTable table;
    const Board *board;
    const Evaluator *playouts; /* the tree has either these or a net */
    const Net *net;
    SearchParams params;
    bool is_shared; /* whether several threads may walk it */
    bool broad;     /* whether a guided search doubts the priors of the root's turn */
    bool proofless; /* whether it ignores proofs, so as to find the margin of a decided game */
    Random random;
    int busy_count;
    Node *busy[MAX_BUSY_NODES]; /* the much-visited nodes that `trees_pool` will average */
} Tree;

/* One thread in one step of a search. */
typedef struct {
    Tree *tree;
    Prover *prover; /* tries to settle nodes as they gather simulations; may be NULL */
    Budget *budget;
} Walker;

/* `tree` must be all zeros. `net` may be NULL, and `threads` is then 1. False if there is no
 * memory. */
bool tree_init(Tree *tree, const Board *board, const Evaluator *playouts, const Net *net,
               SearchParams params, int threads, size_t bytes);
void tree_free(Tree *tree);

/* Forgets everything. */
void tree_reset(Tree *tree, Random random);

/* The state's node, which is made if there is none. The game must not be over, and the table must
 * have room. */
Node *tree_node(Tree *tree, const State *state);

/* A node's lock guards all that changes in it, and in its further pages. */
static inline void lock_node(const Tree *tree, Node *node) {
    if (tree->is_shared)
        spin_lock(&node->locked);
}

static inline void unlock_node(Node *node) { spin_unlock(&node->locked); }

/* For a locked node that starts a turn, on each visit: hands it to the exact search when that is
 * due, and unlocks it for that long. */
void tree_try_to_prove(const Walker *walker, Node *node);

/* Simulates from `root` until the budget is spent or the root is proven. A proof ends the budget
 * for the other threads too. */
Proof tree_search(const Walker *walker, State root);

#endif
