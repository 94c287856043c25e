#include "catchup/mcts/puct.h"

#include "catchup/rules/symmetry.h"

enum { MAX_STONES_FOR_SYMMETRY = 8 }; /* games are hardly ever symmetric after that */

enum { RECOMPUTE_INTERVAL = 256 }; /* simulations, over which rounding errors may add up */

static const float USUAL_ERROR = 0.1f;

static float uncertainty_weight(const Tree *tree, float error) {
    return 1 / (1 + tree->params.uncertainty_weighting * (error / USUAL_ERROR - 1));
}

/* Leaves one of each set of moves that mirror each other, with the sum of their priors. */
static void merge_mirror_images(const Board *board, const State *state, Evaluation *evaluation) {
    if (count(state->mine | state->theirs) > MAX_STONES_FOR_SYMMETRY)
        return;
    unsigned symmetries = symmetries_of(board, state->mine, state->theirs);
    if (symmetries == 1)
        return;
    int kept = 0;
    for (int index = 0; index < evaluation->moves; index++) {
        int32_t ranked = evaluation->ranked[index];
        int move = move_of_ranked(ranked), place = kept;
        Bits images = move == END_TURN ? bit(move) : images_of(board, symmetries, move);
        if (lowest(images) != move)
            continue;
        ranked = ranked_move(score_of_ranked(ranked) * (float)count(images), move);
        for (kept++; place && evaluation->ranked[place - 1] < ranked; place--)
            evaluation->ranked[place] = evaluation->ranked[place - 1];
        evaluation->ranked[place] = ranked;
    }
    evaluation->moves = kept;
}

static void fill_page(PuctNode *page, const Evaluation *evaluation, Bits open) {
    for (int edge = 0, index = page->base.page * EDGES; edge < EDGES; edge++, index++) {
        int32_t ranked = evaluation->ranked[index < evaluation->moves ? index : 0];
        page->move[edge] = (uint8_t)move_of_ranked(ranked);
        bool is_open = index < evaluation->moves && open & bit(page->move[edge]);
        page->prior[edge] = is_open ? score_of_ranked(ranked) : CLOSED_PRIOR;
    }
    for (int edge = 0; edge < EDGES; edge++) {
        page->visits[edge] = page->value[edge] = page->margin[edge] = 0;
        page->link[edge] = page->simulations[edge] = page->pending[edge] = 0;
    }
}

/* A move's first visit looks for its node in the table, which would wait for memory. */
static void prefetch_chain(const Tree *tree, const PuctNode *page, int edge) {
    const State *state = &page->base.state;
    Bits mine = state->mine | bit(page->move[edge % EDGES]);
    __builtin_prefetch((void *)chain_of_stones(&tree->table, mine, state->theirs), 0, 2);
}

Node *puct_add_node(Tree *tree, const State *state) {
    PuctNode *node = (PuctNode *)node_table_allocate(&tree->table, state, 0);
    prefetch_node(node);
    Evaluation evaluation;
    net_evaluate(tree->net, state, tree->params.policy_sharpness, &evaluation);
    merge_mirror_images(tree->board, state, &evaluation);
    for (int index = 0; index < evaluation.moves; index++)
        node->base.open |= bit(move_of_ranked(evaluation.ranked[index]));
    node->evaluation = (Outlook){evaluation.value, evaluation.margin};
    node->own_weight = uncertainty_weight(tree, evaluation.error);
    node->weight = node->tried = 0;
    node->moves = (uint8_t)evaluation.moves;
    node->pages = 1;
    node->walkers = 0;
    recompute_mean(&tree->table, node, &tree->params);
    fill_page(node, &evaluation, node->base.open);
    prefetch_chain(tree, node, 0);
    return node_table_publish(&tree->table, &node->base);
}

/* Makes the node's page `index`. It runs the network again, which beats storing every prior. */
static PuctNode *make_page(Tree *tree, const PuctNode *node, int index) {
    const State *state = &node->base.state;
    Evaluation evaluation;
    net_evaluate(tree->net, state, tree->params.policy_sharpness, &evaluation);
    merge_mirror_images(tree->board, state, &evaluation);
    PuctNode *page = find_page(&tree->table, state, index); /* from a node that was given up */
    if (!page)
        page = (PuctNode *)node_table_publish(&tree->table,
                                              node_table_allocate(&tree->table, state, index));
    fill_page(page, &evaluation, node->base.open);
    return page;
}

static bool all_edges_tried(const PuctNode *page) {
    return page->visits[EDGES - 1] > 0 || page->pending[EDGES - 1] ||
           page->prior[EDGES - 1] == CLOSED_PRIOR;
}

void puct_load_pages(Tree *tree, PuctNode *node, bool all, PuctNode *pages[MAX_PAGES]) {
    int loaded = 0;
    for (PuctNode *page = node;;) {
        pages[loaded++] = page;
        bool is_new = loaded == node->pages;
        if (is_new && (loaded * EDGES >= node->moves || !(all || all_edges_tried(page))))
            break;
        node->pages += is_new;
        page = is_new ? NULL : find_page(&tree->table, &node->base.state, loaded);
        page = page ? page : make_page(tree, node, loaded);
    }
}

/* What some simulations from one state came to, for its mover. */
typedef struct {
    uint32_t simulations;
    float weight; /* a simulation counts for more if the network is sure of its leaf */
    Outlook outlook;
    Proof proof;
} Result;

static Result terminal_result(const Tree *tree, const State *state, uint32_t simulations) {
    bool won = outranks(tree->board, state->mine, state->theirs);
    Proof proof = tree->proofless ? PROOF_UNKNOWN : won ? PROOF_WIN : PROOF_LOSS;
    simulations = proof ? 1 : simulations;
    return (Result){simulations,
                    (float)simulations * uncertainty_weight(tree, 0),
                    {won, (float)(state->my_score - state->their_score)},
                    proof};
}

static void halve_visits(const NodeTable *table, PuctNode *node) {
    PuctNode *pages[MAX_PAGES];
    for (int count = pages_of(table, node, pages); count--;)
        for (int edge = 0; edge < EDGES; edge++)
            pages[count]->visits[edge] *= 0.5f;
    node->weight *= 0.5f;
}

/* Takes in what an edge's simulations came to, for the node's mover. */
static void back_up(const Tree *tree, PuctNode *node, PuctNode *page, int edge, Result result) {
    if (page->visits[edge] == 0 && page->prior[edge] > 0)
        node->tried += page->prior[edge];
    update_edge(node, page, edge, result.weight, result.outlook, &tree->params);
    if (page->simulations[edge] <= UINT32_MAX - result.simulations)
        page->simulations[edge] += result.simulations;
    page->base.simulations += page != node ? result.simulations : 0;
    node->base.simulations += result.simulations;
    node->weight += result.weight;
    if (result.proof)
        node_prove_move(&node->base, page->move[edge], result.proof);
    if (result.proof == PROOF_LOSS)
        page->prior[edge] = CLOSED_PRIOR;
    bool is_due = node->base.simulations % RECOMPUTE_INTERVAL < result.simulations;
    if (result.proof == PROOF_WIN) {
        node->mean = result.outlook;
    } else if (!node->base.proof && (result.proof || is_due)) {
        if (node->weight > HALVE_VISITS_AT)
            halve_visits(&tree->table, node);
        recompute_mean(&tree->table, node, &tree->params);
    }
}

static Result visit(const Walker *walker, PuctNode *node, uint32_t simulations, bool in_first_turn);

/* Chooses a move of the locked node, and gives it some of the `simulations`. The node is unlocked
 * while they run. */
static Result visit_child(const Walker *walker, PuctNode *node, uint32_t simulations,
                          bool in_first_turn) {
    Tree *tree = walker->tree;
    PuctNode *pages[MAX_PAGES];
    puct_load_pages(tree, node, false, pages);
    int choice = select_edge(node, pages, &tree->params, tree->broad && in_first_turn);
    PuctNode *page = pages[choice / EDGES];
    int edge = choice % EDGES, move = page->move[edge];
    float batch = 1 + tree->params.batch_share * (float)page->simulations[edge];
    simulations = batch < (float)simulations ? (uint32_t)batch : simulations;
    PuctNode *child = linked_child(&tree->table, page, edge);
    page->pending[edge]++;
    node->walkers++;
    unlock_node(&node->base);

    State state = child ? child->base.state : play(tree->board, node->base.state, move);
    Result result;
    if (!empty_cells(tree->board, &state)) {
        result = terminal_result(tree, &state, simulations);
    } else {
        in_first_turn &= state.placed;
        if (!child)
            prefetch_chain(tree, page, edge + 1);
        if (!child && !(child = find_page(&tree->table, &state, 0))) {
            child = (PuctNode *)puct_add_node(tree, &state);
            /* Every simulation finishes the first turn in the tree, to count for a whole turn. */
            simulations = in_first_turn;
        }
        result = visit(walker, child, simulations, in_first_turn);
    }
    if (!state.placed) {
        result.outlook = for_opponent(result.outlook);
        result.proof = -result.proof;
    }

    lock_node(tree, &node->base);
    node->walkers--;
    page->pending[edge]--;
    if (child)
        link_child(&tree->table, page, edge, child);
    if (result.simulations)
        back_up(tree, node, page, edge, result);
    return result;
}

/* Runs up to `simulations` below a node. With 0, it is a new leaf whose evaluation counts as 1. */
static Result visit(const Walker *walker, PuctNode *node, uint32_t simulations,
                    bool in_first_turn) {
    const Tree *tree = walker->tree;
    Result total = {0};
    lock_node(tree, &node->base);
    if (!node->base.state.placed && !in_first_turn)
        tree_try_to_prove(walker, &node->base);
    if (node->base.proof || !simulations)
        total = (Result){1, .weight =
                                node->base.proof ? uncertainty_weight(tree, 0) : node->own_weight};
    while (total.simulations < simulations && !node->base.proof &&
           node_table_has_room(&tree->table)) {
        Result part = visit_child(walker, node, simulations - total.simulations, in_first_turn);
        total.simulations += part.simulations;
        total.weight += part.weight;
    }
    total.outlook = node_outlook(node);
    total.proof = (Proof)node->base.proof;
    unlock_node(&node->base);
    return total;
}

uint32_t puct_simulate(const Walker *walker, Node *root, uint32_t simulations) {
    return simulations ? visit(walker, (PuctNode *)root, simulations, true).simulations : 0;
}

static Tally tally_of(double visits, Outlook outlook, Proof proof) {
    return (Tally){visits, visits * outlook.value, visits * outlook.margin, proof};
}

Tally puct_tally(const Node *node) {
    return tally_of((double)node->simulations, node_outlook((const PuctNode *)node),
                    (Proof)node->proof);
}

void puct_tally_moves(const NodeTable *table, const Node *base, Tally tallies[SLOTS]) {
    const PuctNode *node = (const PuctNode *)base;
    PuctNode *pages[MAX_PAGES];
    for (int count = pages_of(table, node, pages); count--;) {
        const PuctNode *page = pages[count];
        for (int edge = 0; edge < EDGES && page->base.page * EDGES + edge < node->moves; edge++) {
            const PuctNode *child = linked_child(table, page, edge);
            Outlook outlook = {page->value[edge], page->margin[edge]};
            if (child)
                outlook = child->base.state.placed ? node_outlook(child)
                                                   : for_opponent(node_outlook(child));
            tallies[page->move[edge]] =
                tally_of(page->simulations[edge], outlook, move_proof(base, page->move[edge]));
        }
    }
}
