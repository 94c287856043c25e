#include "catchup/mcts/tree.h"

enum {
    VISITS_TO_EXPAND = 14,
    NEW_NODE_EFFORT = 16,
    EMPTIES_PROVEN_AT_A_GLANCE = 10, /* and one more each time that the effort doubles */
    PLAYOUTS_BETWEEN_CHECKS = 64,
    EVALUATIONS_BETWEEN_CHECKS = 16,
    REQUESTS_PER_HELPER = 4,
    SIMULATIONS_TO_BE_BUSY = 64,
};

bool tree_init(Tree *tree, const Board *board, const Evaluator *evaluator, SearchParams params,
               size_t bytes) {
    tree->params = params;
    tree->board = board;
    tree->evaluator = evaluator;
    return node_table_init(&tree->table, bytes);
}

void tree_free(Tree *tree) { node_table_free(&tree->table); }

void tree_reset(Tree *tree, Random random) {
    node_table_clear(&tree->table);
    tree->random = random;
    tree->busy_count = 0;
}

static bool is_guided(const Tree *tree) { return !tree->evaluator->play_out; }

static Node *add_node(Tree *tree, const State *state, const Path *path, const float priors[SLOTS],
                      float value) {
    Node *node = node_table_add(&tree->table, state, path->node, path->length);
    node_init(node, tree->board, priors, value);
    if (!is_guided(tree))
        node_start_rave(node, &tree->params, priors,
                        path->length ? path->node[path->length - 1] : NULL);
    return node;
}

static Node *expand(Tree *tree, const State *state, const Path *path) {
    float priors[SLOTS], value = tree->evaluator->evaluate(tree->evaluator, state, priors);
    return add_node(tree, state, path, priors, value);
}

Node *tree_node(Tree *tree, const State *state) {
    Node *node = node_table_find(&tree->table, state);
    return node ? node : expand(tree, state, &(Path){.length = 0});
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
    bool guided = is_guided(tree);
    path->length = path->mover[0] = 0;
    for (bool in_first_turn = true;;) {
        int move = guided ? node_select_by_prior(node, &tree->params, tree->broad && in_first_turn)
                          : node_select_by_rave(node, &tree->params);
        path->node[path->length] = node;
        path->move[path->length] = (uint8_t)move;
        play_labelled(board, position, move);
        path->mover[++path->length] = (uint8_t)position->mover;
        const State *state = &position->state;
        if (!empty_cells(board, state))
            return outranks(board, state->mine, state->theirs) ? PROOF_WIN : PROOF_LOSS;

        /* Every simulation finishes the first turn in the tree, so that it counts for a whole turn.
         */
        in_first_turn &= state->placed;
        if (!in_first_turn && !guided && node->visits[move] < VISITS_TO_EXPAND)
            return PROOF_UNKNOWN;
        node = node_table_find(&tree->table, state);
        if (!node && guided && !in_first_turn)
            return PROOF_UNKNOWN;
        if (!node)
            node = expand(tree, state, path);
        if (!node->proof && !state->placed)
            node->proof = (int8_t)try_to_prove(tree, node, budget);
        if (node->proof)
            return (Proof)node->proof;
    }
}

/* Carries a proof about the leaf as far up the path as it holds. */
static void back_up_proof(const Path *path, Proof proof) {
    for (int depth = path->length - 1; depth >= 0 && proof; depth--) {
        Node *node = path->node[depth];
        bool same_mover = path->mover[depth] == path->mover[depth + 1];
        node_prove_move(node, path->move[depth], same_mover ? proof : -proof);
        proof = (Proof)node->proof;
    }
}

static Outcome proven_outcome(const LabelledState *position, Proof proof) {
    Outcome outcome = {.value = (float)((proof == PROOF_WIN) != position->mover)};
    outcome.stones[position->mover] = position->state.mine;
    outcome.stones[!position->mover] = position->state.theirs;
    return outcome;
}

static void simulate_by_playout(Tree *tree, Node *root, const LabelledState *start,
                                Budget *budget) {
    LabelledState position = *start;
    Path path;
    Proof proof = descend(tree, root, &position, &path, budget);
    back_up_proof(&path, proof);
    Outcome leaf = proof ? proven_outcome(&position, proof)
                         : tree->evaluator->play_out(tree->evaluator, &position, &tree->random);
    float result[2] = {leaf.value, 1 - leaf.value};
    for (int depth = 0; depth < path.length; depth++) {
        Node *node = path.node[depth];
        int mover = path.mover[depth];
        node_count_playout(node, path.move[depth], result[mover], leaf.stones[mover]);
        if (node->simulations % SIMULATIONS_TO_BE_BUSY == 0 && !node->awaits_sharing &&
            tree->busy_count < MAX_BUSY_NODES) {
            node->awaits_sharing = true;
            tree->busy[tree->busy_count++] = node;
        }
    }
}

/* `value` is for the leaf's mover, unless there is a proof. */
static void back_up_value(const Path *path, Proof proof, float value) {
    back_up_proof(path, proof);
    value = proof ? proof == PROOF_WIN : value;
    for (int depth = path->length - 1; depth >= 0; depth--) {
        Node *node = path->node[depth];
        bool same_mover = path->mover[depth] == path->mover[depth + 1];
        node_count_value(node, path->move[depth], same_mover ? value : 1 - value);
        value = node->proof ? node->proof == PROOF_WIN : node_value(node);
    }
}

static uint64_t requests_out(Tree *tree) {
    return atomic_load_explicit(&tree->queue.posted, memory_order_relaxed) - tree->collected;
}

static void finish_request(Tree *tree, Budget *budget) {
    const Path *path = &tree->request_paths[tree->collected % MAX_REQUESTS];
    const EvalRequest *request =
        eval_queue_collect(&tree->queue, tree->collected++, tree->evaluator);
    Node *leaf = node_table_find(&tree->table, &request->state);
    if (!leaf) {
        leaf = add_node(tree, &request->state, path, request->priors, request->value);
        if (!request->state.placed)
            leaf->proof = (int8_t)try_to_prove(tree, leaf, budget);
    }
    back_up_value(path, (Proof)leaf->proof, node_value(leaf));
}

/* Starts a simulation, and finishes the oldest one if that makes `at_once` under way. */
static void simulate_guided(Tree *tree, Node *root, const LabelledState *start, unsigned at_once,
                            Budget *budget) {
    LabelledState position = *start;
    Path *path = &tree->request_paths[(tree->collected + requests_out(tree)) % MAX_REQUESTS];
    Proof proof = descend(tree, root, &position, path, budget);
    if (proof)
        back_up_value(path, proof, 0);
    else
        eval_queue_post(&tree->queue, position.state);
    if (requests_out(tree) >= at_once)
        finish_request(tree, budget);
}

/* Enough to keep the helpers busy, but never so many that their paths could fill the table. */
static unsigned simulations_at_once(const Tree *tree, int helpers) {
    unsigned wanted = 1 + REQUESTS_PER_HELPER * (unsigned)helpers;
    unsigned room = tree->table.capacity / (LONGEST_PATH + 2);
    room = room < MAX_REQUESTS ? room : MAX_REQUESTS;
    return wanted < room ? wanted : room;
}

/* A root must show its winning turn. Takes back a win whose stones are not all in the tree, as
 * when it was proven without a search, and returns whether the win stands. */
static bool keep_win_if_shown(Tree *tree, Node *node) {
    bool shown = false;
    if (node->winning_move != NO_MOVE) {
        State next = play(tree->board, node->state, node->winning_move);
        Node *child = next.placed ? node_table_find(&tree->table, &next) : NULL;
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
    bool guided = is_guided(tree);
    unsigned at_once = simulations_at_once(tree, helpers);
    uint64_t between_checks = guided ? EVALUATIONS_BETWEEN_CHECKS : PLAYOUTS_BETWEEN_CHECKS;
    for (bool going = true; going;) {
        uint64_t allowed = budget_nodes_left(budget), done = 0;
        keep_win_if_shown(tree, root);
        if (root->proof)
            break;
        do {
            if (guided)
                simulate_guided(tree, root, &start, at_once, budget);
            else
                simulate_by_playout(tree, root, &start, budget);
        } while (++done < between_checks && done < allowed && !root->proof);
        going = budget_spend(budget, done);
    }
    while (requests_out(tree))
        finish_request(tree, budget);
    keep_win_if_shown(tree, root);
    if (root->proof || helpers)
        budget_end(budget);
    return (Proof)root->proof;
}

void tree_help(Tree *tree, Budget *budget) {
    eval_queue_serve(&tree->queue, tree->evaluator, &budget->ended);
}

void trees_pool(Tree trees[], int count) {
    for (Tree *tree = trees; tree < trees + count; tree++) {
        for (int i = 0; i < tree->busy_count; i++) {
            if (!tree->busy[i]->awaits_sharing)
                continue;
            Node *twins[MAX_TREES];
            int found = 0;
            for (int other = 0; other < count; other++)
                if ((twins[found] = node_table_find(&trees[other].table, &tree->busy[i]->state)))
                    twins[found++]->awaits_sharing = false;
            nodes_pool(twins, found);
        }
        tree->busy_count = 0;
    }
}
