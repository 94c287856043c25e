/* The search by playouts, which chooses moves by RAVE. */
#ifndef CATCHUP_MCTS_RAVE_H
#define CATCHUP_MCTS_RAVE_H

#include "catchup/mcts/tree.h"

/* The statistics are arrays by cell, so that choosing a move and updating RAVE are short vector
 * loops. */
typedef struct {
    Node base;
    bool awaits_sharing;     /* whether it is in the tree's `busy` list, for `trees_pool` */
    uint8_t choice, repeats; /* the move last chosen, and how many more times it will be */
    float weight; /* the sum of `visits`; it lags the simulations once they have been halved */
    float won;    /* the sum of `wins` */
    _Alignas(64) float visits[SLOTS];
    float wins[SLOTS];
    float prior[SLOTS];
    float rave_visits[SLOTS]; /* simulations in which the mover came to hold the cell */
    float rave_wins[SLOTS];
} RaveNode;

Node *rave_add_root(Tree *tree, const State *state);

/* Runs up to `simulations`, and returns how many. It stops early at a proof or a full table. */
uint32_t rave_simulate(const Walker *walker, Node *root, uint32_t simulations);

Tally rave_tally(const Node *node);

/* `tallies` must be all zeros. */
void rave_tally_moves(const Board *board, const Node *node, Tally tallies[SLOTS]);

/* Averages the statistics of much-visited nodes across the threads' trees, and shares their proven
 * losses. No search may be running. */
void trees_pool(Tree trees[], int count);

#endif
