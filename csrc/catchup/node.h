/* A state in the tree search, with the statistics of its moves. They are arrays by cell, so that
 * choosing a move and updating RAVE are short vector loops. */
#ifndef CATCHUP_NODE_H
#define CATCHUP_NODE_H

#include "catchup/state.h"

typedef struct {
    State state;
    Bits open;            /* legal moves not proven to lose; END_TURN has a bit too */
    uint64_t simulations; /* that have passed through this node */
    uint32_t next;        /* the next node in the store's hash chain */
    int8_t proof;
    uint8_t winning_move; /* NO_MOVE unless a move of this node proves the win */
    bool awaits_sharing;
    uint8_t choice, repeats; /* the move last chosen, and how many more times it will be */
    float weight; /* the sum of `visits`; it lags `simulations` once the counts have been halved */
    float won;    /* the sum of `wins` */
    _Alignas(64) float visits[SLOTS];
    float wins[SLOTS];
    float rave_visits[SLOTS]; /* simulations in which the mover came to hold the cell */
    float rave_wins[SLOTS];
    float prior[SLOTS]; /* far below zero for a move that is not open */
} Node;

enum { NO_MOVE = 255 };

/* Sets up a node that the store has just made. `parent` may be NULL. */
void node_init(Node *node, const Board *board, const float priors[SLOTS], const Node *parent);

/* The open move to try next. */
int node_select(Node *node);

/* Counts a simulation that went through `move`, with the mover's result and final stones. */
void node_update(Node *node, int move, float result, Bits stones);

/* Records what `move` is proven to give the mover, which may prove the node. */
void node_prove_move(Node *node, int move, Proof proof);

/* Gives nodes of one state in several trees their mean statistics and each other's refutations. */
void nodes_pool(Node *const nodes[], int count);

/* Turns a number of `visits` into simulations. */
static inline double node_scale(const Node *node) {
    return node->weight > 0 ? (double)node->simulations / node->weight : 0;
}

#endif
