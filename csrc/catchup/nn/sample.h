/* One state of a game, for its mover, with what the network should say of it. */
#ifndef CATCHUP_NN_SAMPLE_H
#define CATCHUP_NN_SAMPLE_H

#include "catchup/rules/state.h"

enum { SAMPLE_MOVES = 128, SAMPLE_END_TURN = SAMPLE_MOVES - 1, EASE_ONE = 4 };

/* Training folders store these bytes, in any build. */
typedef struct {
    uint64_t stones[2][2];        /* the mover's and the opponent's, low word first */
    uint64_t final_largest[2][2]; /* their largest groups when the board was full */
    float value;                  /* exact, or from this search and those that followed */
    float policy_weight;          /* how much `policy` counts in a fit */
    uint8_t size, rules, left, placed, grew, exact, won;
    int8_t ease; /* for the prover's guide, which learns it in place of the margin; else 0 */
    uint8_t policy[SAMPLE_MOVES]; /* by move, the best having 255 */
} Sample;

static inline void store_cells(uint64_t words[2], Bits cells) {
    words[0] = low_word(cells);
    words[1] = high_word(cells);
}

static inline Bits load_cells(const uint64_t words[2]) { return from_words(words[0], words[1]); }

static inline State state_of_sample(const Board *board, const Sample *sample) {
    State state = state_at_turn_start(board, load_cells(sample->stones[0]),
                                      load_cells(sample->stones[1]), sample->left);
    state.placed = sample->placed;
    state.grew = sample->grew;
    return state;
}

/* `side` is 0 for the mover, and 1 for the opponent. */
static inline bool ends_in_largest(const Sample *sample, int side, int cell) {
    return load_cells(sample->final_largest[side]) >> cell & 1;
}

/* Returns a sample of `state` with no targets yet. */
static inline Sample sample_of(const Board *board, const State *state) {
    Sample sample = {.size = (uint8_t)board->size,
                     .rules = (uint8_t)board->rules,
                     .left = state->left,
                     .placed = state->placed,
                     .grew = state->grew};
    store_cells(sample.stones[0], state->mine);
    store_cells(sample.stones[1], state->theirs);
    return sample;
}

#endif
