/* `blocks` is a constant wherever these kernels are inlined, so each width gets its own code. */
#include "catchup/nn/forward.h"

DENSE_KERNEL void weigh_summary(Sums *sums, const Sums *bias, const Activations *state, int inputs,
                                const PairWeights *weights) {
    copy_sums(sums, bias);
    add_products(sums, 1, (const int16_t *)state->summary, inputs, weights);
}

DENSE_KERNEL void update_context(const Stage *stage, Activations *state, int blocks) {
    Sums sums[MAX_BLOCKS];
    for (int block = 0; block < blocks; block++)
        weigh_summary(&sums[block], &stage->context_bias[block], state,
                      (1 + NODE_KINDS) * blocks * BLOCK, stage->to_context[block]);
    for (int block = 0; block < blocks; block++)
        activate(&state->summary[block], &sums[block]);
}

/* Makes one block of the rows of one kind of node, and adds them up. `from` has `inputs` numbers
 * for each node, and for a few more. */
DENSE_KERNEL void update_nodes(const Net *net, const Stage *stage, const Graph *graph,
                               NodeKind kind, int block, const int16_t *from, int inputs,
                               Activations *state, int blocks) {
    Sums start;
    weigh_summary(&start, &stage->node_bias[kind][block], state, blocks * BLOCK,
                  stage->context_to_node[kind][block]);
    Row total = {0};
    for (int node = graph->first[kind], end = graph->first[kind + 1]; node < end;) {
        Sums sums[ROWS_AT_ONCE];
        for (int row = 0; row < ROWS_AT_ONCE; row++)
            copy_sums(&sums[row], &start);
        add_products(sums, ROWS_AT_ONCE, from + node * inputs, inputs, stage->to_node[kind][block]);
#pragma GCC unroll 4
        for (int row = 0; row < ROWS_AT_ONCE; row++, node++) {
            if (node == end)
                break;
            if (inputs == FEATURES && kind == EMPTY_CELL)
                add_sums(&sums[row], &net->by_ring_shape[block][graph->ring_shape[node]]);
            activate(&state->rows[node * blocks + block], &sums[row]);
            add_row(&total, &state->rows[node * blocks + block]);
        }
    }
    copy_row(&state->summary[(1 + kind) * blocks + block], &total);
}

DENSE_KERNEL void run_stage(const Net *net, const Stage *stage, const Graph *graph,
                            const int16_t *from, int inputs, Activations *state, int blocks) {
    for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
        for (int block = 0; block < blocks; block++)
            update_nodes(net, stage, graph, kind, block, from, inputs, state, blocks);
    update_context(stage, state, blocks);
}

/* Writes the sum of each node's neighbours' rows, `stride` apart. The pointers are to one block. */
DENSE_KERNEL void sum_neighbours(const Board *board, const Graph *graph, const Row *rows, Row *sums,
                                 int stride, int blocks) {
    for (int node = 0; node < graph->first[MY_GROUP]; node++) {
        const uint8_t *neighbour = board->neighbour[graph->cell[node]];
        Row around = {0};
        for (int direction = 0; direction < DIRECTIONS; direction++)
            add_row(&around, &rows[graph->node_at[neighbour[direction]] * blocks]);
        copy_row(&sums[node * stride], &around);
    }
    for (int group = graph->first[MY_GROUP]; group < graph->first[NODE_KINDS]; group++) {
        Row around = {0}, own;
        copy_row(&own, &rows[group * blocks]);
        for (Bits liberties = graph->liberties[group]; liberties;) {
            int node = graph->node_at[take_lowest(&liberties)];
            add_row(&around, &rows[node * blocks]);
            add_row(&sums[node * stride], &own);
        }
        copy_row(&sums[group * stride], &around);
    }
}

/* Writes one block of a round's inputs: each node's row, and then the sum of its neighbours'. */
DENSE_KERNEL void gather(const Board *board, const Graph *graph, const Row *rows, Row *inputs,
                         int blocks) {
    sum_neighbours(board, graph, rows, inputs + blocks, 2 * blocks, blocks);
    for (int node = 0; node < graph->first[NODE_KINDS]; node++)
        copy_row(&inputs[2 * node * blocks], &rows[node * blocks]);
}

DENSE_KERNEL void run_rounds(const Net *net, const Graph *graph, Activations *state, int blocks) {
    Row inputs[2 * PADDED_NODES * MAX_BLOCKS];
    memset(&inputs[2 * graph->first[NODE_KINDS] * blocks], 0,
           2 * ROWS_AT_ONCE * blocks * sizeof *inputs);
    for (int round = 1; round <= net->shape.rounds; round++) {
        for (int block = 0; block < blocks; block++)
            gather(net->atlas.board, graph, state->rows + block, inputs + block, blocks);
        run_stage(net, &net->stages[round], graph, (const int16_t *)inputs, 2 * blocks * BLOCK,
                  state, blocks);
    }
}

DENSE_KERNEL void gather_bytes(const Board *board, const Graph *graph, const Row *rows,
                               ByteRow *inputs, int blocks) {
    Row sums[SLOTS];
    sum_neighbours(board, graph, rows, sums, 1, blocks);
    for (int node = 0; node < graph->first[NODE_KINDS]; node++) {
        Row around;
        copy_row(&around, &sums[node]);
        shrink_row(&around, node < graph->first[MY_GROUP] ? CELL_SUM_SHIFT : GROUP_SUM_SHIFT);
        narrow(&inputs[2 * node * blocks], &rows[node * blocks]);
        narrow(&inputs[(2 * node + 1) * blocks], &around);
    }
}

/* Like `update_nodes`, with the rows in the unit of bytes. The summary keeps its own. */
DENSE_KERNEL void update_byte_nodes(const Stage *stage, const Graph *graph, NodeKind kind,
                                    int block, const uint8_t *from, Activations *state,
                                    int blocks) {
    Sums wide;
    weigh_summary(&wide, &stage->node_bias[kind][block], state, blocks * BLOCK,
                  stage->context_to_node[kind][block]);
    Row start, total = {0};
    for (int i = 0; i < BLOCK; i++) {
        int32_t sum = (int32_t)wide.at[i] / UNIT + (1 << (BYTE_UNIT_BITS - 2)); /* tops up HALF */
        start.at[i] = (int16_t)(sum < INT16_MIN ? INT16_MIN : sum > INT16_MAX ? INT16_MAX : sum);
    }
    int inputs = 2 * blocks * BLOCK;
    for (int node = graph->first[kind], end = graph->first[kind + 1]; node < end;) {
        Row sums[BYTE_ROWS_AT_ONCE];
        weigh_bytes(sums, from + node * inputs, inputs, stage->bytes_to_node[kind][block]);
#pragma GCC unroll 2
        for (int row = 0; row < BYTE_ROWS_AT_ONCE; row++, node++) {
            if (node == end)
                break;
            activate_short(&sums[row], &start);
            copy_row(&state->rows[node * blocks + block], &sums[row]);
            add_row(&total, &sums[row]);
        }
    }
    add_row(&total, &total);
    copy_row(&state->summary[(1 + kind) * blocks + block], &total);
}

DENSE_KERNEL void run_byte_rounds(const Net *net, const Graph *graph, Activations *state,
                                  int blocks) {
    ByteRow inputs[2 * PADDED_NODES * MAX_BLOCKS];
    int rows = graph->first[NODE_KINDS] * blocks;
    memset(&inputs[2 * rows], 0, 2 * (BYTE_ROWS_AT_ONCE - 1) * blocks * sizeof *inputs);
    for (int row = 0; row < rows; row++)
        shrink_row(&state->rows[row], 1);
    for (int round = 1; round <= net->shape.rounds; round++) {
        const Stage *stage = &net->stages[round];
        for (int block = 0; block < blocks; block++)
            gather_bytes(net->atlas.board, graph, state->rows + block, inputs + block, blocks);
        for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
            for (int block = 0; block < blocks; block++)
                update_byte_nodes(stage, graph, kind, block, (const uint8_t *)inputs, state,
                                  blocks);
        update_context(stage, state, blocks);
    }
    for (int row = 0; row < rows; row++)
        add_row(&state->rows[row], &state->rows[row]);
}

DENSE_KERNEL void run_stages(const Net *net, const Graph *graph, Activations *state, int blocks) {
    for (int block = 0; block < blocks; block++) {
        Sums sums;
        copy_sums(&sums, &net->first_context_bias[block]);
        add_products(&sums, 1, graph->overall, FEATURES, net->to_first_context[block]);
        activate(&state->summary[block], &sums);
    }
    run_stage(net, net->stages, graph, (const int16_t *)graph->features, FEATURES, state, blocks);
    memset(&state->rows[NO_NODE * blocks], 0, blocks * sizeof(Row));
    if (net->shape.bits == 8)
        run_byte_rounds(net, graph, state, blocks);
    else
        run_rounds(net, graph, state, blocks);
}

void net_forward(const Net *net, const Graph *graph, Activations *activations) {
    if (net->shape.width == BLOCK)
        run_stages(net, graph, activations, 1);
    else
        run_stages(net, graph, activations, MAX_BLOCKS);
}
