#include "catchup/mcts/puct.h"
#include "catchup/mcts/rave.h"

enum {
    /* The exact search's nodes for a new node of the tree, and the most, as powers of two. */
    FIRST_EFFORT_BITS = 4,
    MAX_EFFORT_BITS = 16,
    PLAYOUTS_BETWEEN_CHECKS = 64,
    EVALUATIONS_BETWEEN_CHECKS = 32,
    NODES_PER_VISIT = MAX_PAGES + 2, /* the most that are added between two looks for room */
};

bool tree_init(Tree *tree, const Board *board, const Evaluator *playouts, const Net *net,
               SearchParams params, int threads, size_t bytes) {
    tree->board = board;
    tree->playouts = playouts;
    tree->net = net;
    tree->params = params;
    tree->is_shared = threads > 1;
    uint32_t reserve = (uint32_t)threads * NODES_PER_VISIT;
    return node_table_init(&tree->table, net ? sizeof(PuctNode) : sizeof(RaveNode), reserve, bytes);
}

void tree_free(Tree *tree) { node_table_free(&tree->table); }

void tree_reset(Tree *tree, Random random) {
    node_table_clear(&tree->table);
    tree->random = random;
    tree->busy_count = 0;
}

Node *tree_node(Tree *tree, const State *state) {
    Node *node = node_table_find(&tree->table, state, 0);
    return node ? node : tree->net ? puct_add_node(tree, state) : rave_add_root(tree, state);
}

/* A node is tried when it is new and whenever its simulations have grown fourfold, with an effort
 * in proportion to them, unless it has too many empty cells for that effort to have a chance. */
void tree_try_to_prove(const Walker *walker, Node *node) {
    const Tree *tree = walker->tree;
    int bits = FIRST_EFFORT_BITS + 2 * node->proof_attempts;
    bool is_new = !node->proof_attempts;
    bool is_due = is_new || (bits <= MAX_EFFORT_BITS && node->simulations >> bits);
    if (!is_due || node->proof || tree->proofless)
        return;
    node->proof_attempts++;
    int empties = count(empty_cells(tree->board, &node->state));
    Proof proof = PROOF_UNKNOWN;
    if (walker->prover && empties <= (int)tree->params.proof_empties + bits) {
        unlock_node(node);
        Effort effort = {.budget = walker->budget, .nodes = (uint64_t)1 << bits};
        proof = prover_decide(walker->prover, node->state, effort);
        lock_node(tree, node);
    } else if (is_new && 2 * empties < tree->board->cells) {
        proof = already_decided(tree->board, &node->state);
    }
    if (proof)
        node->proof = (int8_t)proof;
}

/* A root must show its winning turn. Takes back a win whose stones are not all in the tree, as
 * when it was proven without a search, and returns the proof that stands. */
static Proof proof_with_winning_turn(Tree *tree, Node *node) {
    lock_node(tree, node);
    if (node->proof == PROOF_WIN) {
        bool is_shown = false;
        if (node->winning_move != NO_MOVE) {
            State next = play(tree->board, node->state, node->winning_move);
            Node *child = next.placed ? node_table_find(&tree->table, &next, 0) : NULL;
            is_shown = !next.placed || (child && proof_with_winning_turn(tree, child) == PROOF_WIN);
        }
        if (!is_shown) {
            node->proof = PROOF_UNKNOWN;
            node->winning_move = NO_MOVE;
        }
    }
    Proof proof = (Proof)node->proof;
    unlock_node(node);
    return proof;
}

Proof tree_search(const Walker *walker, State root_state) {
    Tree *tree = walker->tree;
    uint32_t between_checks = tree->net ? EVALUATIONS_BETWEEN_CHECKS : PLAYOUTS_BETWEEN_CHECKS;
    Proof proof = PROOF_UNKNOWN;
    for (bool going = true; going && !proof;) {
        node_table_enter(&tree->table);
        Node *root = tree_node(tree, &root_state);
        if (!(proof = proof_with_winning_turn(tree, root))) {
            uint32_t claimed = (uint32_t)budget_claim(walker->budget, between_checks);
            uint32_t done = tree->net ? puct_simulate(walker, root, claimed)
                                      : rave_simulate(walker, root, claimed);
            budget_refund(walker->budget, claimed - done);
            going = budget_allows_more(walker->budget);
            proof = proof_with_winning_turn(tree, root);
        }
        node_table_leave(&tree->table);
    }
    if (proof)
        budget_end(walker->budget);
    return proof;
}
