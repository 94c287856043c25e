#include "catchup/mcts/puct.h"

#include "catchup/rules/symmetry.h"

enum { MAX_STONES_FOR_SYMMETRY = 8 }; /* games are hardly ever symmetric after that */

enum { BETWEEN_RECOUNTS = 256 }; /* simulations, over which rounding errors may add up */

static const float USUAL_ERROR = 0.1f;

static float weight_of(const Tree *tree, float error) {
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
        page->prior[edge] = is_open ? score_of_ranked(ranked) : CLOSED;
    }
    for (int edge = 0; edge < EDGES; edge++) {
        page->visits[edge] = page->value[edge] = page->margin[edge] = 0;
        page->link[edge] = page->simulations[edge] = page->pending[edge] = 0;
    }
}

static PuctNode *add_node(Tree *tree, const State *state, Evaluation *evaluation) {
    merge_mirror_images(tree->board, state, evaluation);
    PuctNode *node = (PuctNode *)node_table_add(&tree->table, state, 0, NULL, 0);
    for (int index = 0; index < evaluation->moves; index++)
        node->base.open |= bit(move_of_ranked(evaluation->ranked[index]));
    node->evaluation = (Outlook){evaluation->value, evaluation->margin};
    node->own_weight = weight_of(tree, evaluation->error);
    node->weight = node->tried = 0;
    node->moves = (uint8_t)evaluation->moves;
    node->pages = 1;
    node->next_edge = 0;
    recount(&tree->table, node, &tree->params);
    fill_page(node, evaluation, node->base.open);
    return node;
}

Node *puct_add_root(Tree *tree, const State *state) {
    Evaluation evaluation;
    net_evaluate(tree->net, state, tree->params.policy_sharpness, &evaluation);
    return &add_node(tree, state, &evaluation)->base;
}

/* The priors are worked out again, which costs less than keeping them in every node. */
static PuctNode *make_page(Tree *tree, const PuctNode *node, int index) {
    const State *state = &node->base.state;
    Evaluation evaluation;
    net_evaluate(tree->net, state, tree->params.policy_sharpness, &evaluation);
    merge_mirror_images(tree->board, state, &evaluation);
    PuctNode *page = find_page(&tree->table, state, index); /* from a node that was given up */
    if (!page)
        page = (PuctNode *)node_table_add(&tree->table, state, index, NULL, 0);
    fill_page(page, &evaluation, node->base.open);
    return page;
}

static bool is_used_up(const PuctNode *page) {
    return page->visits[EDGES - 1] > 0 || page->pending[EDGES - 1] ||
           page->prior[EDGES - 1] == CLOSED;
}

void puct_load_pages(Tree *tree, PuctNode *node, bool all, PuctNode *pages[MAX_PAGES]) {
    int loaded = 0;
    for (PuctNode *page = node;;) {
        (pages[loaded++] = page)->base.pins++;
        bool is_new = loaded == node->pages;
        if (is_new && (loaded * EDGES >= node->moves || !(all || is_used_up(page))))
            break;
        node->pages += is_new;
        page = is_new ? NULL : find_page(&tree->table, &node->base.state, loaded);
        page = page ? page : make_page(tree, node, loaded);
    }
    while (loaded)
        pages[--loaded]->base.pins--;
}

/* Where a simulation ends. */
typedef struct {
    State state;
    Outlook outlook;
    Proof proof;
    float weight; /* 0 while the state waits to be evaluated */
} Leaf;

static Leaf leaf_at_the_end(const Tree *tree, State state) {
    bool won = outranks(tree->board, state.mine, state.theirs);
    Proof proof = tree->proofless ? PROOF_UNKNOWN : won ? PROOF_WIN : PROOF_LOSS;
    Outlook outlook = {won, (float)(state.my_score - state.their_score)};
    return (Leaf){state, outlook, proof, weight_of(tree, 0)};
}

static Leaf leaf_at(const Tree *tree, const PuctNode *node) {
    float weight = node->base.proof ? weight_of(tree, 0) : node->own_weight;
    return (Leaf){node->base.state, node_outlook(node), (Proof)node->base.proof, weight};
}

/* Pins the nodes on its way, until `back_up`. */
static Leaf descend(Tree *tree, PuctNode *node, PuctPath *path, Budget *budget) {
    NodeTable *table = &tree->table;
    path->length = 0;
    for (bool in_first_turn = true;;) {
        PuctNode *page = node;
        int edge = node->next_edge;
        if (node->base.pins++ || in_first_turn || edge == NO_EDGE) {
            PuctNode *pages[MAX_PAGES];
            puct_load_pages(tree, node, false, pages);
            bool broadly = tree->broad && in_first_turn;
            int choice = move_of_ranked(select_edge(node, pages, &tree->params, broadly));
            page = pages[choice / EDGES];
            edge = choice % EDGES;
        }
        page->base.pins += page != node;
        page->pending[edge]++;
        path->step[path->length].node = node;
        path->step[path->length].page = page;
        path->step[path->length++].edge = edge;

        if (!(node = linked_child(table, page, edge))) {
            State state = play(tree->board, page->base.state, page->move[edge]);
            if (!empty_cells(tree->board, &state))
                return leaf_at_the_end(tree, state);
            /* Every simulation finishes the first turn in the tree, to count for a whole turn. */
            node = in_first_turn && state.placed ? (PuctNode *)tree_node(tree, &state)
                                                 : find_page(table, &state, 0);
            if (!node) {
                node_table_prefetch_next(table);
                return (Leaf){.state = state};
            }
            link_child(table, page, edge, node);
        }
        for (size_t byte = 64; byte < sizeof *node; byte += 64)
            __builtin_prefetch((const char *)node + byte);
        in_first_turn &= node->base.state.placed;
        if (!node->base.state.placed)
            tree_try_to_prove(tree, &node->base, budget);
        if (node->base.proof)
            return leaf_at(tree, node);
    }
}

static void halve_visits(const NodeTable *table, PuctNode *node) {
    PuctNode *pages[MAX_PAGES];
    for (int count = pages_of(table, node, pages); count--;)
        for (int edge = 0; edge < EDGES; edge++)
            pages[count]->visits[edge] *= 0.5f;
    node->weight *= 0.5f;
}

static void back_up(Tree *tree, const PuctPath *path, Leaf leaf) {
    bool same_mover = leaf.state.placed;
    for (int depth = path->length - 1; depth >= 0; depth--) {
        PuctNode *node = path->step[depth].node, *page = path->step[depth].page;
        int edge = path->step[depth].edge;
        Outlook outlook = same_mover ? leaf.outlook : reversed(leaf.outlook);
        Proof proof = same_mover ? leaf.proof : -leaf.proof;
        if (page->visits[edge] == 0 && page->prior[edge] > 0)
            node->tried += page->prior[edge];
        page->pending[edge]--;
        update_edge(node, page, edge, leaf.weight, outlook, &tree->params);
        page->simulations[edge] += page->simulations[edge] < UINT32_MAX;
        page->base.simulations += page != node;
        page->base.pins -= page != node;
        node->base.simulations++;
        node->base.pins--;
        node->weight += leaf.weight;
        if (proof)
            node_prove_move(&node->base, page->move[edge], proof);
        if (proof == PROOF_LOSS)
            page->prior[edge] = CLOSED;
        if (proof == PROOF_WIN) {
            node->mean = outlook;
        } else if (!node->base.proof && (proof || node->base.simulations % BETWEEN_RECOUNTS == 0)) {
            if (node->weight > HEAVIEST)
                halve_visits(&tree->table, node);
            recount(&tree->table, node, &tree->params);
        }
        leaf.outlook = node_outlook(node);
        leaf.proof = (Proof)node->base.proof;
        same_mover = node->base.state.placed;
    }
    /* On the way down each choice waits for the one before it. Made here, they all overlap. */
    for (int depth = 0; depth < path->length; depth++) {
        PuctNode *node = path->step[depth].node;
        node->next_edge = NO_EDGE;
        if (node->pages == 1 && !node->base.pins && !node->base.proof && !is_used_up(node))
            node->next_edge =
                (uint8_t)move_of_ranked(select_edge(node, &node, &tree->params, false));
    }
}

static uint64_t requests_out(Tree *tree) {
    return atomic_load_explicit(&tree->queue.posted, memory_order_relaxed) - tree->collected;
}

static void finish_request(Tree *tree, Budget *budget) {
    const PuctPath *path = &tree->paths[tree->collected % MAX_REQUESTS];
    EvalRequest *request = eval_queue_collect(&tree->queue, tree->collected++, tree->net);
    PuctNode *node = find_page(&tree->table, &request->state, 0);
    if (!node) {
        node = add_node(tree, &request->state, &request->evaluation);
        if (!request->state.placed)
            tree_try_to_prove(tree, &node->base, budget);
    }
    int last = path->length - 1;
    link_child(&tree->table, path->step[last].page, path->step[last].edge, node);
    back_up(tree, path, leaf_at(tree, node));
}

void puct_simulate(Tree *tree, Node *root, unsigned at_once, Budget *budget) {
    PuctPath *path = &tree->paths[(tree->collected + requests_out(tree)) % MAX_REQUESTS];
    Leaf leaf = descend(tree, (PuctNode *)root, path, budget);
    if (leaf.weight > 0)
        back_up(tree, path, leaf);
    else
        eval_queue_post(&tree->queue, leaf.state, tree->params.policy_sharpness);
    if (requests_out(tree) >= at_once)
        finish_request(tree, budget);
}

void puct_finish(Tree *tree, Budget *budget) {
    while (requests_out(tree))
        finish_request(tree, budget);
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
                outlook =
                    child->base.state.placed ? node_outlook(child) : reversed(node_outlook(child));
            tallies[page->move[edge]] =
                tally_of(page->simulations[edge], outlook, move_proof(base, page->move[edge]));
        }
    }
}
