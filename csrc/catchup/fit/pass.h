/* The network in floats, forwards and backwards over a few samples: the CPU's way to fit it.
 * training/catchup/network.py is its plain twin. */
#ifndef CATCHUP_FIT_PASS_H
#define CATCHUP_FIT_PASS_H

#include "catchup/fit/batch.h"
#include "catchup/fit/matrices.h"

enum { PASS_SAMPLES = 8, PASS_NODES = PASS_SAMPLES * SLOTS }; /* few enough to stay in the cache */

/* The search's sums wrap round at 8, so the loss has a penalty on the square of a sum's excess. */
static const float SAFE_SUM = 6, PENALTY = 0.01f;

/* What a stage's forward pass saves for the backward pass. */
typedef struct {
    _Alignas(64) float sums[PASS_NODES * MAX_WIDTH];
    float rows[PASS_NODES * 2 * MAX_WIDTH]; /* each followed by the sum of its neighbours' */
    float
        summary[PASS_SAMPLES * MAX_SUMMARY]; /* it begins with the context from before the stage */
    float context_sums[PASS_SAMPLES * MAX_WIDTH];
} StageRecord;

typedef struct {
    Layout layout;
    const Batch *batch;
    float *parameters;
    float *gradient;                               /* the backward pass adds to it */
    _Alignas(64) float transposed[MAX_PARAMETERS]; /* the matrices, with a row for each output */
    float first_sums[PASS_SAMPLES * MAX_WIDTH];
    StageRecord stages[2 + MAX_ROUNDS]; /* the one after the last has only the final context */
    float row_grads[PASS_NODES * 2 * MAX_WIDTH], sum_grads[PASS_NODES * MAX_WIDTH];
    float summary_grads[PASS_SAMPLES * MAX_SUMMARY];
} Pass;

static inline Matrix node_matrix(const Pass *pass, float *at) {
    return (Matrix){at, 2 * pass->layout.shape.width};
}

static inline Matrix summary_matrix(const Pass *pass, float *at) {
    return (Matrix){at, pass->layout.stages->to_context.inputs};
}

/* Call this after each change of the parameters. */
void pass_transpose_weights(Pass *pass);

void pass_forward(Pass *pass);

/* After a forward pass, adds up the products of each two inputs of a layer. `products` has a square
 * matrix for each of the layout's matrices, in their order. */
void pass_add_input_products(Pass *pass, float *products);

/* Backpropagates from `row_grads`, and from the final context's at the start of `summary_grads`. */
void pass_backward(Pass *pass);

#endif
