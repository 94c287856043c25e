#include "catchup/mcts/policy_target.h"

#include <math.h>

#include "catchup/mcts/puct.h"
#include "catchup/mcts/readout.h"
#include "catchup/rules/symmetry.h"

static const float NOISE_SHARE = 0.2f;

/* Below 1, so that the search still prefers one order and need not evaluate all of them. */
static const float LATER_STONE_CREDIT = 0.5f;

void add_root_noise(Tree *tree, Node *root, float noise[SLOTS]) {
    float total = 1e-9f;
    for (Bits moves = root->open; moves;)
        total += noise[take_lowest(&moves)] = (float)pow(random_fraction(&tree->random), 8);
    PuctNode *node = (PuctNode *)root, *pages[MAX_PAGES];
    puct_load_pages(tree, node, true, pages);
    for (int index = 0; index < node->moves; index++) {
        PuctNode *page = pages[index / EDGES];
        int edge = index % EDGES, move = page->move[edge];
        if (page->prior[edge] != CLOSED_PRIOR)
            page->prior[edge] += noise[move] =
                NOISE_SHARE * (noise[move] / total - page->prior[edge]);
    }
}

/* A move keeps only as many visits as leave its selection score, with its own prior, at the best
 * move's. A move that the noise showed to be good keeps them all. */
static void prune_visits(const Tree *tree, const PuctNode *node, const float noise[SLOTS], int best,
                         float visits[SLOTS]) {
    PuctNode *pages[MAX_PAGES];
    float exploration = exploration_weight(node, &tree->params, false);
    float utility[SLOTS] = {0}, bonus[SLOTS] = {0}, weight[SLOTS] = {0};
    for (int count = pages_of(&tree->table, node, pages); count--;)
        for (int edge = 0; edge < EDGES; edge++) {
            const PuctNode *page = pages[count];
            int move = page->move[edge];
            if (page->prior[edge] == CLOSED_PRIOR)
                continue;
            utility[move] = page->value[edge] + tree->params.margin_weight * page->margin[edge];
            bonus[move] = exploration * (page->prior[edge] - noise[move]);
            weight[move] = page->visits[edge];
        }
    float bar = utility[best] + bonus[best] / (1 + weight[best]);
    for (int move = 0; move < SLOTS; move++)
        if (move != best && weight[move] > 0 && utility[move] < bar) {
            float earned = bonus[move] / (bar - utility[move]);
            visits[move] *= fminf(fmaxf(earned, 0) / weight[move], 1);
        }
}

int visits_without_noise(const Tree *tree, const Node *root, const float noise[SLOTS],
                         float visits[SLOTS]) {
    Tally tallies[SLOTS];
    tally_moves(tree, root, tallies);
    int best = lowest(root->open);
    for (int move = 0; move < SLOTS; move++)
        visits[move] = root->open & bit(move) ? (float)tallies[move].visits : 0;
    for (int move = 0; move < SLOTS; move++)
        best = visits[move] > visits[best] ? move : best;
    if (tree->net)
        prune_visits(tree, (const PuctNode *)root, noise, best, visits);
    /* A move's first visit says nothing for it. */
    for (int move = 0; move < SLOTS; move++)
        visits[move] = move == best ? fmaxf(visits[move], 1) : fmaxf(visits[move] - 1, 0);
    return best;
}

static void credit_later_stones(const Tree *tree, State state, float share, float credit[SLOTS]) {
    const Node *node = state.placed ? node_table_find(&tree->table, &state, 0) : NULL;
    if (!node || !node->simulations)
        return;
    Tally tallies[SLOTS];
    tally_moves(tree, node, tallies);
    for (int cell = 0; cell < tree->board->cells; cell++) {
        float part = node->winning_move != NO_MOVE ? node->winning_move == cell
                     : tallies[cell].proof
                         ? 0
                         : (float)((tallies[cell].visits - 1) / (double)node->simulations);
        if (part > 0) {
            credit[cell] += share * part;
            credit_later_stones(tree, play(tree->board, state, cell), share * part, credit);
        }
    }
}

void write_policy_target(const Tree *tree, const State *root, const float visits[SLOTS],
                         uint8_t policy[SAMPLE_MOVES]) {
    const Board *board = tree->board;
    float credit[SLOTS], shared[SLOTS] = {0}, most = shared[END_TURN] = visits[END_TURN];
    memcpy(credit, visits, sizeof credit);
    for (int cell = 0; cell < board->cells; cell++)
        if (visits[cell] > 0)
            credit_later_stones(tree, play(board, *root, cell), LATER_STONE_CREDIT * visits[cell],
                                credit);
    unsigned symmetries = symmetries_of(board, root->mine, root->theirs);
    for (int cell = 0; cell < board->cells; cell++) {
        Bits images = images_of(board, symmetries, cell);
        for (Bits rest = images; rest;)
            shared[cell] += credit[take_lowest(&rest)] / (float)count(images);
        most = fmaxf(most, shared[cell]);
    }
    for (int move = 0; move < SLOTS; move++)
        policy[move == END_TURN ? SAMPLE_END_TURN : move] =
            (uint8_t)(255 * shared[move] / most + 0.5f);
}
