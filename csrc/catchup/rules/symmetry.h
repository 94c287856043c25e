/* Positions that differ only by a turn or a flip of the board. */
#ifndef CATCHUP_RULES_SYMMETRY_H
#define CATCHUP_RULES_SYMMETRY_H

#include "catchup/rules/board.h"

/* The one position that stands for its images, and the symmetry that gives it. */
typedef struct {
    Bits mine, theirs;
    int symmetry;
} Canonical;

/* Whether a search from here is likely to meet images of its own positions. */
bool meets_own_images(const Board *board, Bits mine, Bits theirs);

Canonical canonical(const Board *board, Bits mine, Bits theirs);

Bits mirrored(const Board *board, int symmetry, Bits set);

/* A bit for each symmetry that leaves both sets as they are. Bit 0, the identity, is always set. */
unsigned symmetries_of(const Board *board, Bits mine, Bits theirs);

/* The cells that those `symmetries` take `cell` to. */
Bits images_of(const Board *board, unsigned symmetries, int cell);

static inline int inverse_symmetry(int symmetry) {
    return symmetry < DIRECTIONS ? (DIRECTIONS - symmetry) % DIRECTIONS : symmetry;
}

#endif
