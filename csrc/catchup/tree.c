#include "catchup/tree.h"

enum {
    VISITS_TO_EXPAND = 14,
    NEW_NODE_EFFORT = 16,
    EMPTIES_PROVEN_AT_A_GLANCE = 10, /* and one more each time that the effort doubles */
    LONGEST_PATH = 2 * SLOTS,
    SIMULATIONS_BETWEEN_CHECKS = 64,
    SIMULATIONS_TO_BE_BUSY = 64,
};

/* The way down from the root. */
typedef struct {
    Node *node[LONGEST_PATH];
    uint8_t move[LONGEST_PATH], mover[LONGEST_PATH];
    int length;
} Path;

bool tree_init(Tree *tree, const Board *board, const Evaluator *evaluator, size_t bytes) {
    *tree = (Tree){.board = board, .evaluator = evaluator};
    return store_init(&tree->store, bytes);
}

void tree_free(Tree *tree) { store_free(&tree->store); }

void tree_reset(Tree *tree, Random random) {
    store_clear(&tree->store);
    tree->random = random;
    tree->busy_count = 0;
}

static Node *expand(Tree *tree, const LabelledState *position, const Path *path) {
    float priors[SLOTS];
    tree->evaluator->priors(tree->evaluator, position, priors);
    Node *node = store_add(&tree->store, &position->state, path->node, path->length);
    node_init(node, tree->board, priors, path->length ? path->node[path->length - 1] : NULL);
    return node;
}

static bool is_power_of_four(uint64_t n) { return !(n & (n - 1)) && n & 0x5555555555555555; }

/* A node is tried when it is new and whenever its simulations have grown fourfold, with an effort
 * in proportion to them, unless it has too many empty cells for that effort to have a chance. */
static Proof try_to_prove(Tree *tree, const Node *node, Budget *budget) {
    uint64_t weight = node->simulations ? node->simulations : NEW_NODE_EFFORT;
    if (node->simulations && (!is_power_of_four(weight) || weight <= NEW_NODE_EFFORT))
        return PROOF_UNKNOWN;
    int empties = count(empty_cells(tree->board, &node->state));
    if (!tree->prover)
        return !node->simulations && 2 * empties < tree->board->cells
                   ? already_decided(tree->board, &node->state)
                   : PROOF_UNKNOWN;
    if (empties > EMPTIES_PROVEN_AT_A_GLANCE + __builtin_ctzll(weight))
        return PROOF_UNKNOWN;
    return prover_decide(tree->prover, node->state, (Effort){.budget = budget, .nodes = weight});
}

/* Walks down to a leaf, leaves its position in `position`, and returns what is proven there. */
static Proof descend(Tree *tree, Node *node, LabelledState *position, Path *path, Budget *budget) {
    const Board *board = tree->board;
    for (bool in_first_turn = true;;) {
        int move = node_select(node);
        path->node[path->length] = node;
        path->move[path->length] = (uint8_t)move;
        path->mover[path->length++] = (uint8_t)position->mover;
        play_labelled(board, position, move);
        const State *state = &position->state;
        if (!empty_cells(board, state))
            return outranks(board, state->mine, state->theirs) ? PROOF_WIN : PROOF_LOSS;

        /* Every simulation finishes the first turn in the tree, so that it counts for a whole turn.
         */
        in_first_turn &= state->placed;
        if (!in_first_turn && node->visits[move] < VISITS_TO_EXPAND)
            return PROOF_UNKNOWN;
        if (!(node = store_find(&tree->store, state)))
            node = expand(tree, position, path);
        if (!node->proof && !state->placed)
            node->proof = (int8_t)try_to_prove(tree, node, budget);
        if (node->proof)
            return (Proof)node->proof;
    }
}

/* Carries a proof about the leaf, whose mover is `mover`, as far up the path as it holds. */
static void back_up_proof(const Path *path, Proof proof, int mover) {
    for (int depth = path->length - 1; depth >= 0 && proof; depth--) {
        Node *node = path->node[depth];
        node_prove_move(node, path->move[depth], path->mover[depth] == mover ? proof : -proof);
        proof = (Proof)node->proof;
        mover = path->mover[depth];
    }
}

static Evaluation proven_evaluation(const LabelledState *position, Proof proof) {
    Evaluation evaluation = {.value = (float)((proof == PROOF_WIN) != position->mover)};
    evaluation.stones[position->mover] = position->state.mine;
    evaluation.stones[!position->mover] = position->state.theirs;
    return evaluation;
}

static void simulate(Tree *tree, Node *root, const LabelledState *start, Budget *budget) {
    LabelledState position = *start;
    Path path;
    path.length = 0;
    Proof proof = descend(tree, root, &position, &path, budget);
    back_up_proof(&path, proof, position.mover);
    Evaluation leaf = proof ? proven_evaluation(&position, proof)
                            : tree->evaluator->evaluate(tree->evaluator, &position, &tree->random);
    float result[2] = {leaf.value, 1 - leaf.value};
    for (int depth = 0; depth < path.length; depth++) {
        Node *node = path.node[depth];
        int mover = path.mover[depth];
        node_update(node, path.move[depth], result[mover], leaf.stones[mover]);
        if (node->simulations % SIMULATIONS_TO_BE_BUSY == 0 && !node->awaits_sharing &&
            tree->busy_count < MOST_BUSY_NODES) {
            node->awaits_sharing = true;
            tree->busy[tree->busy_count++] = node;
        }
    }
}

/* A root must show its winning turn. Takes back a win whose stones are not all in the tree, as
 * when it was proven without a search, and returns whether the win stands. */
static bool keep_win_if_shown(Tree *tree, Node *node) {
    bool shown = false;
    if (node->winning_move != NO_MOVE) {
        State next = play(tree->board, node->state, node->winning_move);
        Node *child = next.placed ? store_find(&tree->store, &next) : NULL;
        shown = !next.placed || (child && keep_win_if_shown(tree, child));
    }
    if (!shown && node->proof == PROOF_WIN) {
        node->proof = PROOF_UNKNOWN;
        node->winning_move = NO_MOVE;
    }
    return shown;
}

Proof tree_search(Tree *tree, State root_state, Budget *budget) {
    LabelledState start = labelled(tree->board, root_state);
    Node *root = store_find(&tree->store, &root_state);
    if (!root)
        root = expand(tree, &start, &(Path){.length = 0});
    for (bool going = true; going;) {
        uint64_t allowed = budget_nodes_left(budget), done = 0;
        keep_win_if_shown(tree, root);
        if (root->proof)
            break;
        do
            simulate(tree, root, &start, budget);
        while (++done < SIMULATIONS_BETWEEN_CHECKS && done < allowed && !root->proof);
        going = budget_spend(budget, done);
    }
    keep_win_if_shown(tree, root);
    if (root->proof)
        budget_end(budget);
    return (Proof)root->proof;
}

void trees_pool(Tree trees[], int count) {
    for (Tree *tree = trees; tree < trees + count; tree++) {
        for (int i = 0; i < tree->busy_count; i++) {
            if (!tree->busy[i]->awaits_sharing)
                continue;
            Node *twins[MOST_TREES];
            int found = 0;
            for (int other = 0; other < count; other++)
                if ((twins[found] = store_find(&trees[other].store, &tree->busy[i]->state)))
                    twins[found++]->awaits_sharing = false;
            nodes_pool(twins, found);
        }
        tree->busy_count = 0;
    }
}
