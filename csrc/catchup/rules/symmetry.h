/* Positions that differ only by a rotation or a reflection of the board. */
#ifndef CATCHUP_RULES_SYMMETRY_H
#define CATCHUP_RULES_SYMMETRY_H

#include "catchup/rules/board.h"

/* The one position that stands for its images, and the symmetry that gives it. */
typedef struct {
    Bits mine, theirs;
    int symmetry;
} Canonical;

/* Whether a search from here is likely to meet symmetric copies of its own positions. */
bool is_worth_using_symmetry(const Board *board, Bits mine, Bits theirs);

Canonical canonical(const Board *board, Bits mine, Bits theirs);

Bits apply_symmetry(const Board *board, int symmetry, Bits set);

/* A bit for each symmetry that leaves both sets as they are. Bit 0, the identity, is always set. */
unsigned symmetries_of(const Board *board, Bits mine, Bits theirs);

/* The cells that those `symmetries` take `cell` to. */
Bits images_of(const Board *board, unsigned symmetries, int cell);

static inline int inverse_symmetry(int symmetry) {
    return symmetry < DIRECTIONS ? (DIRECTIONS - symmetry) % DIRECTIONS : symmetry;
}

#endif
