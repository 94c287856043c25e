/* A sample's graph in arrays of a fixed size, as a GPU wants it. */
#ifndef CATCHUP_FIT_DENSE_H
#define CATCHUP_FIT_DENSE_H

#include "catchup/fit/batch.h"

/* A sample has SLOTS rows: its nodes in the graph's order, then unused ones. The last row stands
 * for the whole position. It has the overall features, and in place of the ring's shape whether a
 * stone has been placed and whether the board is large. */
typedef struct {
    uint8_t features[FEATURES];
    uint8_t kind;          /* NODE_KINDS if the row is no node */
    uint8_t ring_shape[2]; /* the low byte first */
    uint8_t padding;
    uint8_t links[SLOTS / 8]; /* a bit for each row that is its neighbour */
} DenseRow;

/* For a node: its share of the policy times the policy's weight, and whether it ends in the largest
 * group of the mover and of the opponent. For the last row: that share for ending the turn, the
 * value and the margin. */
enum { TARGETS_PER_ROW = 3 };

/* Writes a valid sample's inputs and targets as arrays of a fixed size. */
void dense_write(const Atlases *atlases, const Sample *sample, DenseRow rows[SLOTS],
                 float targets[SLOTS][TARGETS_PER_ROW]);

#endif
