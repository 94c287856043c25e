/* One side's groups as a byte per cell, so that a stone joins them with no loop and no branch. */
#ifndef CATCHUP_RULES_LABELS_H
#define CATCHUP_RULES_LABELS_H

#include <string.h>

#include "catchup/rules/state.h"

#ifdef __AVX2__
#include <immintrin.h>
enum { VECTOR_BYTES = 32 };
#else
enum { VECTOR_BYTES = 16 };
#endif
/* The NEON kernels need its dot products, which every Mac has, and other Arm CPUs since 2018. */
#ifdef __ARM_FEATURE_DOTPROD
#define NEON_KERNELS
#include <arm_neon.h>
#endif

typedef int8_t Bytes __attribute__((vector_size(VECTOR_BYTES)));
enum { VECTORS = SLOTS / VECTOR_BYTES };

/* A byte for each cell. */
typedef union {
    int8_t at[SLOTS];
    Bytes vector[VECTORS];
} CellBytes;

/* Stones of one group share a label: the cell of its newest stone. Any other cell is its own. */
typedef CellBytes Labels;

#define EIGHT_FROM(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7
#define THIRTY_TWO_FROM(n) EIGHT_FROM(n), EIGHT_FROM(n + 8), EIGHT_FROM(n + 16), EIGHT_FROM(n + 24)
static const CellBytes CELL_INDEX = {{THIRTY_TWO_FROM(0), THIRTY_TWO_FROM(32),
#if WORDS == 2
                                      THIRTY_TWO_FROM(64), THIRTY_TWO_FROM(96)
#endif
}};

/* How many bytes are set, where each is 0 or -1. */
static inline int count_set_bytes(const Bytes marks[VECTORS]) {
#ifdef __AVX2__
    int total = 0;
    for (int i = 0; i < VECTORS; i++)
        total += __builtin_popcount((unsigned)_mm256_movemask_epi8((__m256i)marks[i]));
    return total;
#else
    Bytes sums = {0};
    for (int i = 0; i < VECTORS; i++)
        sums -= marks[i];
    uint64_t halves[2];
    memcpy(halves, &sums, sizeof halves);
    return (int)((halves[0] + halves[1]) * 0x0101010101010101 >> 56);
#endif
}

/* Adds a stone to `stones`, and returns the size of the group that it is now part of. */
static inline int label_stone(const Board *board, Labels *labels, Bits stones, int cell) {
    /* Stones on two neighbours in a row share their label, so three labels stand for all six. A
     * pair with no stone gives NO_CELL, whose label no cell has. */
    int8_t next_to[3];
    for (int i = 0; i < 3; i++)
        next_to[i] = labels->at[lowest((stones | bit(NO_CELL)) & board->neighbour_pair[cell][i])];
    Bytes joined[VECTORS];
    for (int i = 0; i < VECTORS; i++) {
        Bytes old = labels->vector[i];
        joined[i] = ((old == next_to[0]) | (old == next_to[1])) |
                    ((old == next_to[2]) | (old == (int8_t)cell));
        if (i == VECTORS - 1)
            joined[i] &= CELL_INDEX.vector[i] != NO_CELL;
        labels->vector[i] = old ^ (joined[i] & (old ^ (int8_t)cell));
    }
    return count_set_bytes(joined);
}

/* A state with both sides' labels, for playing many stones in a row. */
typedef struct {
    Labels labels[2];
    State state;
    int mover; /* which labels are the mover's: 0 at the start */
} LabelledState;

static inline Labels labels_of(const Board *board, Bits stones) {
    Labels labels = CELL_INDEX;
    for (Bits added = 0; added != stones; added |= bit(lowest(stones ^ added)))
        label_stone(board, &labels, added, lowest(stones ^ added));
    return labels;
}

static inline LabelledState labelled_state_of(const Board *board, State state) {
    return (LabelledState){
        {labels_of(board, state.mine), labels_of(board, state.theirs)}, state, 0};
}

static inline void play_labelled(const Board *board, LabelledState *position, int move) {
    if (move == END_TURN) {
        position->state = end_turn(board, position->state);
    } else {
        Labels *labels = &position->labels[position->mover];
        int group_size = label_stone(board, labels, position->state.mine, move);
        position->state = place_stone(board, position->state, move, group_size);
    }
    position->mover ^= !position->state.placed;
}

#endif
