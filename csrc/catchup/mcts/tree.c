#include "catchup/mcts/puct.h"
#include "catchup/mcts/rave.h"

enum {
    NEW_NODE_EFFORT = 16,
    PLAYOUTS_BETWEEN_CHECKS = 64,
    EVALUATIONS_BETWEEN_CHECKS = 16,
    REQUESTS_PER_HELPER = 4,
    PINS_PER_PATH = 2 * LONGEST_PATH + 4, /* a node and a page for each step, and spares */
};

bool tree_init(Tree *tree, const Board *board, const Evaluator *playouts, const Net *net,
               SearchParams params, size_t bytes) {
    tree->board = board;
    tree->playouts = playouts;
    tree->net = net;
    tree->params = params;
    return net ? node_table_init(&tree->table, sizeof(PuctNode), 2 * PINS_PER_PATH, bytes)
               : node_table_init(&tree->table, sizeof(RaveNode), 2 * LONGEST_PATH, bytes);
}

void tree_free(Tree *tree) { node_table_free(&tree->table); }

void tree_reset(Tree *tree, Random random) {
    node_table_clear(&tree->table);
    tree->random = random;
    tree->busy_count = 0;
}

Node *tree_node(Tree *tree, const State *state) {
    Node *node = node_table_find(&tree->table, state, 0);
    return node ? node : tree->net ? puct_add_root(tree, state) : rave_add_root(tree, state);
}

static bool is_power_of_four(uint64_t n) { return !(n & (n - 1)) && n & 0x5555555555555555; }

/* A node is tried when it is new and whenever its simulations have grown fourfold, with an effort
 * in proportion to them, unless it has too many empty cells for that effort to have a chance. */
static Proof try_to_prove(Tree *tree, const Node *node, Budget *budget) {
    uint64_t weight = node->simulations ? node->simulations : NEW_NODE_EFFORT;
    if (node->simulations && (!is_power_of_four(weight) || weight <= NEW_NODE_EFFORT))
        return PROOF_UNKNOWN;
    int empties = count(empty_cells(tree->board, &node->state));
    if (!tree->prover || empties > (int)tree->params.proof_empties + __builtin_ctzll(weight))
        return !node->simulations && 2 * empties < tree->board->cells
                   ? already_decided(tree->board, &node->state)
                   : PROOF_UNKNOWN;
    return prover_decide(tree->prover, node->state, (Effort){.budget = budget, .nodes = weight});
}

void tree_try_to_prove(Tree *tree, Node *node, Budget *budget) {
    if (!node->proof && !tree->proofless)
        node->proof = (int8_t)try_to_prove(tree, node, budget);
}

/* Enough to keep the helpers busy, but never so many that their paths could fill the table. */
static unsigned simulations_at_once(const Tree *tree, int helpers) {
    unsigned wanted = 1 + REQUESTS_PER_HELPER * (unsigned)helpers;
    unsigned room = tree->table.capacity / PINS_PER_PATH;
    room = room < MAX_REQUESTS ? room : MAX_REQUESTS;
    return wanted < room ? wanted : room;
}

/* A root must show its winning turn. Takes back a win whose stones are not all in the tree, as
 * when it was proven without a search, and returns whether the win stands. */
static bool keep_win_if_shown(Tree *tree, Node *node) {
    bool shown = false;
    if (node->winning_move != NO_MOVE) {
        State next = play(tree->board, node->state, node->winning_move);
        Node *child = next.placed ? node_table_find(&tree->table, &next, 0) : NULL;
        shown = !next.placed || (child && keep_win_if_shown(tree, child));
    }
    if (!shown && node->proof == PROOF_WIN) {
        node->proof = PROOF_UNKNOWN;
        node->winning_move = NO_MOVE;
    }
    return shown;
}

Proof tree_search(Tree *tree, State root_state, int helpers, Budget *budget) {
    LabelledState start = labelled(tree->board, root_state);
    Node *root = tree_node(tree, &root_state);
    bool guided = tree->net;
    unsigned at_once = simulations_at_once(tree, helpers);
    uint64_t between_checks = guided ? EVALUATIONS_BETWEEN_CHECKS : PLAYOUTS_BETWEEN_CHECKS;
    for (bool going = true; going;) {
        uint64_t allowed = budget_nodes_left(budget), done = 0;
        keep_win_if_shown(tree, root);
        if (root->proof)
            break;
        do {
            if (guided)
                puct_simulate(tree, root, at_once, budget);
            else
                rave_simulate(tree, root, &start, budget);
        } while (++done < between_checks && done < allowed && !root->proof);
        going = budget_spend(budget, done);
    }
    puct_finish(tree, budget);
    keep_win_if_shown(tree, root);
    if (root->proof || helpers)
        budget_end(budget);
    return (Proof)root->proof;
}

void tree_help(Tree *tree, Budget *budget) {
    eval_queue_serve(&tree->queue, tree->net, &budget->ended);
}
