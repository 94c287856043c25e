/* The network of model format 1. It has 16-bit weights and the first 24 features, its context sees
 * only totals, and it gives only priors and a value. */
#ifndef CATCHUP_NN_FORMAT1_H
#define CATCHUP_NN_FORMAT1_H

#include "catchup/nn/layout.h"

typedef uint32_t Lanes __attribute__((vector_size(VECTOR_BYTES)));
enum { FORMAT1_FEATURES = 24, WIDE_PARTS = 4 * BLOCK / VECTOR_BYTES };

/* The sums are unsigned, so that overflow is defined. No trained model comes near it. */
typedef union {
    uint32_t at[BLOCK];
    Lanes part[WIDE_PARTS];
} WideSums;

/* The weights from two inputs in a row to each output. */
typedef union {
    int16_t to[BLOCK][2];
    Lanes part[WIDE_PARTS];
} PairWeights;

typedef struct {
    PairWeights to_node[NODE_KINDS][BLOCK], context_to_node[NODE_KINDS][BLOCK / 2];
    WideSums node_bias[NODE_KINDS];
    PairWeights to_context[(1 + NODE_KINDS) * BLOCK / 2];
    WideSums context_bias;
} Format1Stage;

/* A file has the parameters in this order, a matrix with a row for each output. */
typedef struct {
    PairWeights to_first_context[FORMAT1_FEATURES / 2];
    WideSums first_context_bias, by_ring_shape[RING_SHAPES];
    Format1Stage stages[1 + MAX_ROUNDS];
    int16_t to_move_logit[BLOCK], to_value[BLOCK], to_end_turn[BLOCK], value_bias, end_turn_bias;

    int rounds;
    /* For a cell, a group and the position: what each input is for each byte of its feature. */
    int16_t inputs[3][FORMAT1_FEATURES][256];
} Format1;

int format1_parameter_count(int rounds);
void format1_init(Format1 *net, const Atlas *atlas, int rounds, const int16_t *parameters);
void format1_logits(const Format1 *net, const Atlas *atlas, const Graph *graph, float cells[SLOTS],
                    float overall[CONTEXT_HEADS]);

#endif
