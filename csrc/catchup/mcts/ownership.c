#include "catchup/mcts/ownership.h"

#include "catchup/mcts/puct.h"

enum { VISITS_TO_FOLLOW = 4 };

static const double LEAST_SHARE = 1.0 / 48; /* so it evaluates at most 48 states */

static void add_leaf_ownership(const Tree *tree, const State *state, double share,
                               float total[SLOTS]) {
    float cells[SLOTS] = {0};
    if (empty_cells(tree->board, state)) {
        net_ownership(tree->net, state, cells);
    } else {
        Bits mine = largest_groups(tree->board, state->mine);
        for (Bits owned = mine | largest_groups(tree->board, state->theirs); owned;) {
            int cell = take_lowest(&owned);
            cells[cell] = mine & bit(cell) ? 1 : -1;
        }
    }
    for (int cell = 0; cell < SLOTS; cell++)
        total[cell] += (float)share * cells[cell];
}

/* Weights each move by its squared visits, dropping the barely tried. Returns the weights' sum. */
static double weigh_moves(const Tree *tree, const Node *node, double share, double weights[SLOTS]) {
    Tally tallies[SLOTS] = {0};
    puct_tally_moves(&tree->table, node, tallies);
    double all = 0, most = 0, kept = 0;
    for (int move = 0; move < SLOTS; move++) {
        double visits = tallies[move].visits;
        bool followed = node->winning_move == NO_MOVE
                            ? visits >= VISITS_TO_FOLLOW && tallies[move].proof >= node->proof
                            : move == node->winning_move;
        all += weights[move] = followed ? visits * visits + 1 : 0;
        most = weights[move] > most ? weights[move] : most;
    }
    for (int move = 0; move < SLOTS; move++) {
        if (weights[move] < most && share * weights[move] < LEAST_SHARE * all)
            weights[move] = 0;
        kept += weights[move];
    }
    return kept;
}

/* Adds `share` times the subtree's ownership. `share` is negative if the root's opponent moves. */
static void add_subtree_ownership(const Tree *tree, State state, double share, float total[SLOTS]) {
    const Node *node = node_table_find(&tree->table, &state, 0);
    double weights[SLOTS], size = share < 0 ? -share : share;
    double sum = node && size >= LEAST_SHARE ? weigh_moves(tree, node, size, weights) : 0;
    if (!sum)
        add_leaf_ownership(tree, &state, share, total);
    for (int move = 0; sum && move < SLOTS; move++)
        if (weights[move]) {
            State next = play(tree->board, state, move);
            add_subtree_ownership(tree, next, (next.placed ? share : -share) * weights[move] / sum,
                                  total);
        }
}

void read_ownership(const Tree *tree, State state, float ownership[SLOTS]) {
    memset(ownership, 0, SLOTS * sizeof *ownership);
    add_subtree_ownership(tree, state, 1, ownership);
}
