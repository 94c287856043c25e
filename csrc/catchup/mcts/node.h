/* What every node of a tree begins with: a state, and what is proven of it. */
#ifndef CATCHUP_MCTS_NODE_H
#define CATCHUP_MCTS_NODE_H

#include "catchup/rules/state.h"
#include "core/spin.h"

typedef struct {
    State state;
    Bits open;            /* moves not proven to lose; END_TURN has a bit too */
    uint64_t simulations; /* that have passed through this node */
    uint32_t next;        /* the next node in the table's hash chain */
    int8_t proof;
    uint8_t winning_move; /* NO_MOVE unless a move of this node proves the win */
    uint8_t page;         /* above 0 if this only holds further moves of the state's node */
    uint8_t proof_attempts;
    atomic_bool locked;
    /* Set once the node is in its chain. Until then others read nothing else. It must be last. */
    atomic_bool is_published;
} Node;

enum { NO_MOVE = 255 };

/* The prior of a move that is not open. */
static const float CLOSED_PRIOR = -1e30f;

/* Counts are halved here, well below where a float stops counting in ones. */
static const float HALVE_VISITS_AT = 1 << 22;

/* What the simulations through a move or a node came to, for the mover. */
typedef struct {
    double visits, wins;
    double margins; /* their sum, in a guided search */
    Proof proof;
} Tally;

static inline Bits legal_moves(const Board *board, const State *state) {
    return empty_cells(board, state) | (state->placed ? bit(END_TURN) : 0);
}

/* Records what `move` is proven to give the mover, which may prove the node. */
static inline void node_prove_move(Node *node, int move, Proof proof) {
    if (proof == PROOF_WIN) {
        node->proof = PROOF_WIN;
        node->winning_move = (uint8_t)move;
    } else if (!(node->open &= ~bit(move))) {
        node->proof = PROOF_LOSS;
    }
}

static inline Proof move_proof(const Node *node, int move) {
    return node->winning_move == move ? PROOF_WIN
           : node->open & bit(move)   ? PROOF_UNKNOWN
                                      : PROOF_LOSS;
}

#endif
