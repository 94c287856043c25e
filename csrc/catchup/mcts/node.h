/* A state in the tree search, with the statistics of its moves. They are arrays by cell, so that
 * choosing a move and updating RAVE are short vector loops. */
#ifndef CATCHUP_MCTS_NODE_H
#define CATCHUP_MCTS_NODE_H

#include "catchup/mcts/params.h"
#include "catchup/rules/state.h"

typedef struct {
    State state;
    Bits open;            /* legal moves not proven to lose; END_TURN has a bit too */
    uint64_t simulations; /* that have passed through this node */
    uint32_t next;        /* the next node in the table's hash chain */
    int8_t proof;
    uint8_t winning_move; /* NO_MOVE unless a move of this node proves the win */
    bool awaits_sharing;
    uint8_t choice, repeats; /* the move last chosen, and how many more times it will be */
    float weight; /* the sum of `visits`; it lags `simulations` once the counts have been halved */
    float won;    /* the sum of `wins` */
    float evaluation;   /* the evaluator's own opinion of the state */
    uint16_t in_flight; /* simulations under way through this node, which keep it in the table */
    _Alignas(64) float visits[SLOTS];
    float wins[SLOTS];
    float prior[SLOTS]; /* far below zero for a move that is not open */
    union {
        float rave_visits[SLOTS]; /* simulations in which the mover came to hold the cell */
        float pending[SLOTS];     /* in a guided search, simulations under way */
    };
    float rave_wins[SLOTS];
} Node;

enum { NO_MOVE = 255 };

/* Sets up a node that the table has just made. */
void node_init(Node *node, const Board *board, const float priors[SLOTS], float evaluation);

/* For a search by playouts: the first guesses of RAVE (`parent` may be NULL), the open move to try
 * next, and a simulation through `move` with the mover's result and final stones. */
void node_start_rave(Node *node, const SearchParams *restrict params, const float priors[SLOTS],
                     const Node *parent);
int node_select_by_rave(Node *node, const SearchParams *params);
void node_count_playout(Node *node, int move, float result, Bits stones);

/* For a guided search: the open move to try next, which looks worse until its simulation is
 * counted. `value` is then all that is known of the move, also through other ways to its state. */
int node_select_by_prior(Node *node, const SearchParams *params, bool broadly);
void node_count_value(Node *node, int move, float value);

static inline float node_value(const Node *node) {
    return (node->won + node->evaluation) / (node->weight + 1);
}

/* Records what `move` is proven to give the mover, which may prove the node. */
void node_prove_move(Node *node, int move, Proof proof);

/* Gives nodes of one state in several trees their mean statistics and each other's refutations. */
void nodes_pool(Node *const nodes[], int count);

/* Turns a number of `visits` into simulations. */
static inline double node_scale(const Node *node) {
    return node->weight > 0 ? (double)node->simulations / node->weight : 0;
}

#endif
