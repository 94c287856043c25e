/* The rules, one stone a ply. Colours play no part: a state is seen from the mover's side. */
#ifndef CATCHUP_RULES_STATE_H
#define CATCHUP_RULES_STATE_H

#include "catchup/rules/board.h"

/* The move that ends a turn with stones to spare. */
enum { END_TURN = NO_CELL };

/* What is known of the result, for the mover. */
typedef enum { PROOF_LOSS = -1, PROOF_UNKNOWN = 0, PROOF_WIN = 1 } Proof;

typedef struct {
    Bits mine, theirs;
    uint8_t my_score, their_score;
    uint8_t left; /* stones that may still be placed this turn */
    bool placed;  /* whether one has been; after a move, false means that the turn passed */
    bool grew;    /* whether the score has grown this turn */
} State;

static inline Bits empty_cells(const Board *board, const State *state) {
    return board->full & ~(state->mine | state->theirs);
}

/* Whether a turn that ends with the scores `mine` and `theirs` gives the opponent a third stone. */
static inline bool opponent_gets_bonus(Rules rules, bool grew, int mine, int theirs) {
    bool ahead = mine > theirs, level = mine == theirs;
    return (ahead & (grew | (rules == RULES_LEAD))) | (level & grew & (rules != RULES_CLASSIC));
}

static inline State end_turn(const Board *board, State state) {
    bool bonus = opponent_gets_bonus(board->rules, state.grew, state.my_score, state.their_score);
    return (State){state.theirs, state.mine, state.their_score, state.my_score, 2 + bonus,
                   false,        false};
}

/* Places a stone that becomes part of a group of `group_size`. */
static inline State place_stone(const Board *board, State state, int cell, int group_size) {
    state.mine |= bit(cell);
    state.placed = true;
    state.grew |= group_size > state.my_score;
    state.my_score = group_size > state.my_score ? (uint8_t)group_size : state.my_score;
    return --state.left && empty_cells(board, &state) ? state : end_turn(board, state);
}

/* Plays one ply: an empty cell, or END_TURN once a stone has been placed. */
static inline State play(const Board *board, State state, int move) {
    if (move == END_TURN)
        return end_turn(board, state);
    return place_stone(board, state, move, count(group_with(board, move, state.mine)));
}

/* Places `stones`, which are 1 to `left` empty cells, and ends the turn. */
static inline State play_turn(const Board *board, State state, Bits stones) {
    while (stones)
        state = play(board, state, take_lowest(&stones));
    return state.placed ? end_turn(board, state) : state;
}

static inline State state_at_turn_start(const Board *board, Bits mine, Bits theirs, int stones) {
    return (State){.mine = mine,
                   .theirs = theirs,
                   .my_score = (uint8_t)score_of(board, mine),
                   .their_score = (uint8_t)score_of(board, theirs),
                   .left = (uint8_t)stones};
}

/* With the two sets of stones, these four bits identify a state. */
static inline unsigned turn_phase(const State *state) {
    return state->left | state->placed << 2 | state->grew << 3;
}

static inline bool same_state(const State *a, const State *b) {
    return a->mine == b->mine && a->theirs == b->theirs && turn_phase(a) == turn_phase(b);
}

static inline uint64_t hash_state(const State *state) {
    uint64_t mine = hash_bits(state->mine) + turn_phase(state), theirs = hash_bits(state->theirs);
    return fold_product(mine ^ 0x2d358dccaa6c78a5, theirs ^ 0x8bb84b93962eacc9);
}

/* A proof if one side wins the count even when the other gets every empty cell. */
static inline Proof already_decided(const Board *board, const State *state) {
    if (outranks(board, state->mine, board->full & ~state->mine))
        return PROOF_WIN;
    if (outranks(board, state->theirs, board->full & ~state->theirs))
        return PROOF_LOSS;
    return PROOF_UNKNOWN;
}

#endif
