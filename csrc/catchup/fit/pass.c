#include "catchup/fit/pass.h"

static const float RELU_CAP = (float)MAX_ACTIVATION / ONE, BYTE_CAP = 255.0f / ONE;
static const float NEIGHBOUR_SCALE = 1.0f / (1 << NEIGHBOUR_SHIFT);

static Matrix layer_weights(float *numbers, const Layer *layer) {
    return (Matrix){numbers + layer->weights, layer->outputs};
}

static void transpose(Pass *pass, const Layer *layer) {
    const float *from = pass->parameters + layer->weights;
    for (int input = 0; input < layer->inputs; input++)
        for (int output = 0; output < layer->outputs; output++)
            pass->transposed[layer->weights + output * layer->inputs + input] = *from++;
}

void pass_transpose_weights(Pass *pass) {
    for (int index = 0; index <= pass->layout.shape.rounds; index++) {
        const Stage *stage = &pass->layout.stages[index];
        transpose(pass, &stage->to_starts);
        transpose(pass, &stage->to_context);
        for (NodeKind kind = 0; kind < NODE_KINDS && index; kind++)
            transpose(pass, &stage->to_node[kind]);
    }
}

VECTOR_KERNEL void add_row(Floats *to, const Floats *from, int width) {
    for (int i = 0; i < width / FLOATS; i++)
        to[i] += from[i];
}

VECTOR_KERNEL void copy_row(Floats *to, const Floats *from, int width) {
    for (int i = 0; i < width / FLOATS; i++)
        to[i] = from[i] + 0.0f; /* the sum keeps this from becoming a call */
}

VECTOR_KERNEL void activate_row(Floats *to, const Floats *sums, int width) {
    for (int i = 0; i < width / FLOATS; i++)
        to[i] = clamped(sums[i], 0, RELU_CAP);
}

/* Backpropagates `grad` through the clipped ReLU, and adds the penalty on large sums. */
VECTOR_KERNEL Floats grad_of_sum(Floats sum, Floats grad) {
    return masked((sum > 0) & (sum < RELU_CAP), grad) +
           PENALTY * (sum - clamped(sum, -SAFE_SUM, SAFE_SUM));
}

/* Sets `sums` to the layer's bias plus `from` times its weights, with a row for each sample. */
static void apply_layer(Pass *pass, const Layer *layer, Matrix from, Matrix sums) {
    for (int i = 0; i < pass->batch->length; i++)
        copy_row(row_of(sums, i), (Floats *)(pass->parameters + layer->bias), layer->outputs);
    add_product(sums, from, layer_weights(pass->parameters, layer), pass->batch->length,
                layer->inputs, layer->outputs);
}

/* Adds to the layer's gradient, and to `input_grads` unless that is empty. */
static void apply_layer_backwards(Pass *pass, const Layer *layer, int rows, Matrix from,
                                  Matrix grads, Matrix input_grads) {
    for (int i = 0; i < rows && layer->bias; i++)
        add_row((Floats *)(pass->gradient + layer->bias), row_of(grads, i), layer->outputs);
    add_transposed_product(layer_weights(pass->gradient, layer), from, grads, layer->inputs, rows,
                           layer->outputs);
    if (input_grads.at)
        add_product(input_grads, grads, (Matrix){pass->transposed + layer->weights, layer->inputs},
                    rows, layer->outputs, layer->inputs);
}

static void update_context(Pass *pass, const Layer *layer, Matrix from, float *at,
                           StageRecord *next) {
    Matrix sums = {at, layer->outputs};
    apply_layer(pass, layer, from, sums);
    for (int i = 0; i < pass->batch->length; i++)
        activate_row(row_of(summary_matrix(pass, next->summary), i), row_of(sums, i),
                     layer->outputs);
}

/* Takes the context's gradients from `summary_grads`, and leaves those of the inputs there. */
static void update_context_backwards(Pass *pass, const Layer *layer, Matrix from, float *sums) {
    _Alignas(64) float at[PASS_SAMPLES * MAX_WIDTH];
    Matrix grads = {at, layer->outputs}, summary = summary_matrix(pass, pass->summary_grads);
    for (int sample = 0; sample < pass->batch->length; sample++)
        for (int i = 0; i < layer->outputs / FLOATS; i++)
            row_of(grads, sample)[i] = grad_of_sum(
                row_of((Matrix){sums, layer->outputs}, sample)[i], row_of(summary, sample)[i]);
    memset(summary.at, 0, PASS_SAMPLES * (size_t)summary.stride * sizeof(float));
    apply_layer_backwards(pass, layer, pass->batch->length, from, grads,
                          layer->activations ? summary : (Matrix){0});
}

/* Sums one block of the rows of a node's neighbours. */
VECTOR_KERNEL void sum_neighbours(const Batch *batch, int node, Matrix rows,
                                  Floats sum[BLOCK / FLOATS]) {
    for (int i = 0; i < BLOCK / FLOATS; i++)
        sum[i] = (Floats){0};
    for (int link = batch->first_link[node]; link < batch->first_link[node + 1]; link++)
        for (int i = 0; i < BLOCK / FLOATS; i++)
            sum[i] += row_of(rows, batch->links[link])[i];
    for (int i = 0; i < BLOCK / FLOATS; i++)
        sum[i] *= NEIGHBOUR_SCALE;
}

static float pooled_sum_scale(const Batch *batch, NodeKind kind, int sample) {
    int shift = kind == EMPTY_CELL ? CELL_TOTAL_SHIFT : GROUP_TOTAL_SHIFT;
    return 1 / ((float)(1 << shift) * (1 + batch->labels[sample].large_board));
}

/* The nodes' rows that stage `index` begins with. */
static Matrix stage_inputs(Pass *pass, int index) {
    return index ? node_matrix(pass, pass->stages[index - 1].rows)
                 : (Matrix){pass->batch->features, FEATURES};
}

/* Runs stage `index` of the network. `width` is a constant wherever this is inlined. */
VECTOR_KERNEL void stage_forward(Pass *pass, int index, int width) {
    const Batch *batch = pass->batch;
    const Stage *stage = &pass->layout.stages[index];
    StageRecord *record = &pass->stages[index];
    int length = batch->length, context = pass->layout.shape.context;
    Matrix from = stage_inputs(pass, index);
    for (int node = 0; index && node < batch->first_node[NODE_KINDS * length]; node++)
        for (int block = 0; block < width; block += BLOCK) {
            Floats sum[BLOCK / FLOATS];
            sum_neighbours(batch, node, submatrix(from, 0, block), sum);
            for (int i = 0; i < BLOCK / FLOATS; i++)
                row_of(submatrix(from, 0, width + block), node)[i] = clamped(sum[i], 0, BYTE_CAP);
        }
    _Alignas(64) float at[PASS_SAMPLES * NODE_KINDS * MAX_WIDTH];
    Matrix starts = {at, NODE_KINDS * width}, summary = summary_matrix(pass, record->summary);
    Matrix sums = {record->sums, width}, rows = node_matrix(pass, record->rows);
    Matrix rings = {pass->parameters + pass->layout.by_ring_shape, width};
    apply_layer(pass, &stage->to_starts, summary, starts);
    for (NodeKind kind = 0; kind < NODE_KINDS; kind++) {
        const int32_t *first = &batch->first_node[kind * length];
        for (int sample = 0; sample < length; sample++)
            for (int node = first[sample]; node < first[sample + 1]; node++) {
                copy_row(row_of(sums, node), row_of(submatrix(starts, 0, kind * width), sample),
                         width);
                if (!index && kind == EMPTY_CELL)
                    add_row(row_of(sums, node), row_of(rings, batch->ring_shape[node]), width);
            }
        const Layer *layer = &stage->to_node[kind];
        add_product(submatrix(sums, *first, 0), submatrix(from, *first, 0),
                    layer_weights(pass->parameters, layer), first[length] - *first, layer->inputs,
                    width);
        for (int sample = 0; sample < length; sample++) {
            Floats most[MAX_WIDTH / FLOATS] = {0}, total[MAX_WIDTH / FLOATS] = {0};
            for (int node = first[sample]; node < first[sample + 1]; node++)
                for (int i = 0; i < width / FLOATS; i++) {
                    Floats row = row_of(rows, node)[i] =
                        clamped(row_of(sums, node)[i], 0, RELU_CAP);
                    most[i] = max_floats(most[i], row);
                    total[i] += row;
                }
            Floats *to = row_of(submatrix(summary, 0, context + kind * width), sample);
            for (int i = 0; i < width / FLOATS; i++) {
                to[i] = most[i];
                to[NODE_KINDS * width / FLOATS + i] =
                    clamped(total[i] * pooled_sum_scale(batch, kind, sample), 0, BYTE_CAP);
            }
        }
    }
    update_context(pass, &stage->to_context, summary, record->context_sums, record + 1);
}

/* Backpropagates through the pooling and the activation, for one node kind of one sample. */
VECTOR_KERNEL void activate_backwards(Pass *pass, StageRecord *record, NodeKind kind, int sample,
                                      Floats *start_grads, int width) {
    const int32_t *first = &pass->batch->first_node[kind * pass->batch->length + sample];
    int column = pass->layout.shape.context + kind * width, totals = NODE_KINDS * width / FLOATS;
    const Floats *summary =
        row_of(submatrix(summary_matrix(pass, record->summary), 0, column), sample);
    const Floats *grads =
        row_of(submatrix(summary_matrix(pass, pass->summary_grads), 0, column), sample);
    Floats of_most[MAX_WIDTH / FLOATS], of_total[MAX_WIDTH / FLOATS], all[MAX_WIDTH / FLOATS] = {0};
    for (int i = 0; i < width / FLOATS; i++) {
        of_most[i] = grads[i];
        of_total[i] = masked(summary[totals + i] < BYTE_CAP, grads[totals + i]) *
                      pooled_sum_scale(pass->batch, kind, sample);
    }
    for (int node = first[0]; node < first[1]; node++)
        for (int i = 0; i < width / FLOATS; i++) {
            Floats sum = row_of((Matrix){record->sums, width}, node)[i];
            Floats taken = masked(sum == summary[i], of_most[i]); /* by the first of equals */
            of_most[i] -= taken;
            Floats grad = row_of(node_matrix(pass, pass->row_grads), node)[i] + of_total[i] + taken;
            all[i] += row_of((Matrix){pass->sum_grads, width}, node)[i] = grad_of_sum(sum, grad);
        }
    copy_row(start_grads, all, width);
}

/* Links go both ways, so the gradients are summed like the rows. */
VECTOR_KERNEL void sum_neighbours_backwards(Pass *pass, Matrix rows, int width) {
    const Batch *batch = pass->batch;
    Matrix grads = node_matrix(pass, pass->row_grads), of_sums = submatrix(grads, 0, width);
    int nodes = batch->first_node[NODE_KINDS * batch->length];
    for (int node = batch->first_node[batch->length]; node < nodes; node++)
        for (int i = 0; i < width / FLOATS; i++)
            row_of(of_sums, node)[i] = masked(row_of(submatrix(rows, 0, width), node)[i] < BYTE_CAP,
                                              row_of(of_sums, node)[i]);
    for (int node = 0; node < nodes; node++)
        for (int block = 0; block < width; block += BLOCK) {
            Floats sum[BLOCK / FLOATS];
            sum_neighbours(batch, node, submatrix(of_sums, 0, block), sum);
            add_row(row_of(submatrix(grads, 0, block), node), sum, BLOCK);
        }
}

VECTOR_KERNEL void stage_backward(Pass *pass, int index, int width) {
    const Batch *batch = pass->batch;
    const Stage *stage = &pass->layout.stages[index];
    StageRecord *record = &pass->stages[index];
    int length = batch->length;
    _Alignas(64) float at[PASS_SAMPLES * NODE_KINDS * MAX_WIDTH];
    Matrix starts = {at, NODE_KINDS * width}, summary = summary_matrix(pass, record->summary);
    Matrix from = stage_inputs(pass, index);
    Matrix grads = {pass->sum_grads, width}, inputs = node_matrix(pass, pass->row_grads);
    update_context_backwards(pass, &stage->to_context, summary, record->context_sums);
    for (NodeKind kind = 0; kind < NODE_KINDS; kind++) {
        int first = batch->first_node[kind * length], end = batch->first_node[(kind + 1) * length];
        for (int sample = 0; sample < length; sample++)
            activate_backwards(pass, record, kind, sample,
                               row_of(submatrix(starts, 0, kind * width), sample), width);
        if (index)
            memset(row_of(inputs, first), 0, (size_t)(end - first) * 2 * width * sizeof(float));
        apply_layer_backwards(pass, &stage->to_node[kind], end - first, submatrix(from, first, 0),
                              submatrix(grads, first, 0),
                              index ? submatrix(inputs, first, 0) : (Matrix){0});
    }
    apply_layer_backwards(pass, &stage->to_starts, length, summary, starts,
                          summary_matrix(pass, pass->summary_grads));
    if (index)
        sum_neighbours_backwards(pass, from, width);
    Matrix rings = {pass->gradient + pass->layout.by_ring_shape, width};
    for (int node = 0; !index && node < batch->first_node[length]; node++)
        add_row(row_of(rings, batch->ring_shape[node]), row_of(grads, node), width);
}

void pass_forward(Pass *pass) {
    update_context(pass, &pass->layout.first_context, (Matrix){pass->batch->overall, FEATURES},
                   pass->first_sums, pass->stages);
    for (int index = 0; index <= pass->layout.shape.rounds; index++)
        if (pass->layout.shape.width == BLOCK)
            stage_forward(pass, index, BLOCK);
        else
            stage_forward(pass, index, MAX_WIDTH);
}

static float *add_input_products(float *products, const Layer *layer, Matrix from, int rows) {
    int inputs = layer->inputs;
    add_transposed_product((Matrix){products, inputs}, from, from, inputs, rows, inputs);
    return products + inputs * inputs;
}

void pass_add_input_products(Pass *pass, float *products) {
    const Batch *batch = pass->batch;
    int length = batch->length;
    products = add_input_products(products, &pass->layout.first_context,
                                  (Matrix){batch->overall, FEATURES}, length);
    for (int index = 0; index <= pass->layout.shape.rounds; index++) {
        const Stage *stage = &pass->layout.stages[index];
        Matrix summary = summary_matrix(pass, pass->stages[index].summary);
        products = add_input_products(products, &stage->to_starts, summary, length);
        for (NodeKind kind = 0; kind < NODE_KINDS; kind++) {
            int first = batch->first_node[kind * length];
            products = add_input_products(products, &stage->to_node[kind],
                                          submatrix(stage_inputs(pass, index), first, 0),
                                          batch->first_node[(kind + 1) * length] - first);
        }
        products = add_input_products(products, &stage->to_context, summary, length);
    }
}

void pass_backward(Pass *pass) {
    for (int index = pass->layout.shape.rounds; index >= 0; index--)
        if (pass->layout.shape.width == BLOCK)
            stage_backward(pass, index, BLOCK);
        else
            stage_backward(pass, index, MAX_WIDTH);
    update_context_backwards(pass, &pass->layout.first_context,
                             (Matrix){pass->batch->overall, FEATURES}, pass->first_sums);
}
