/* `blocks` is a constant wherever these kernels are inlined, so each width gets its own code. */
#include "catchup/nn/forward.h"

/* Computes a layer's sums for one row. Its inputs are split up, to keep the multipliers busy. */
static void apply_layer(const Network *network, const Layer *layer, const uint8_t *from,
                        Sums *sums) {
    enum { AT_ONCE = BLOCK / ROWS_AT_ONCE };
    const Weight *weights = &network->weights[layer->weights];
    for (int block = 0; block < layer->outputs / BLOCK; block++) {
        Sums total = {0}, parts[ROWS_AT_ONCE];
        add_sums(&total, &network->numbers[layer->bias + block * BLOCK]);
        for (int input = 0; input < layer->inputs; input += BLOCK, weights += BLOCK * BLOCK) {
            weighted_sums(parts, from + input, AT_ONCE, AT_ONCE, weights, AT_ONCE * BLOCK);
            for (int part = 0; part < ROWS_AT_ONCE; part++)
                add_sums(&total, &parts[part]);
        }
        for (int i = 0; i < SUM_PARTS; i++)
            sums[block].part[i] = total.part[i];
    }
}

static void update_context(const Network *network, const Layer *layer, const uint8_t *from,
                           Row *context) {
    Sums sums[MAX_BLOCKS];
    apply_layer(network, layer, from, sums);
    for (int block = 0; block < layer->outputs / BLOCK; block++)
        activate(&context[block], &sums[block]);
}

/* Makes one block of the rows of the nodes from `node` to before `end`, and of a few more.
 * `by_ring_shape` may be NULL. */
VECTOR_KERNEL void update_nodes(const Graph *graph, int node, int end, const uint8_t *from,
                                int inputs, const Weight *weights, const Sums *start,
                                const int16_t *by_ring_shape, Row *rows, int blocks) {
    for (; node < end; node += ROWS_AT_ONCE) {
        Sums sums[ROWS_AT_ONCE];
        __asm__("" : "+r"(weights)); /* or they are all copied to the stack first */
        weighted_sums(sums, from + node * inputs, inputs, inputs, weights, 0);
        for (int row = 0; row < ROWS_AT_ONCE; row++) {
            add_sums(&sums[row], start);
            if (by_ring_shape)
                add_sums(&sums[row],
                         by_ring_shape + graph->ring_shape[node + row] * blocks * BLOCK);
            activate(&rows[(node + row) * 2 * blocks], &sums[row]);
        }
    }
}

/* Pools one block of the rows from `node` to before `end`. The sum is shifted right by `shift`. */
VECTOR_KERNEL void pool_max_and_sum(const Row *rows, int node, int end, int shift, Row *largest,
                                    Row *total, int blocks) {
    for (int i = 0; i < ROW_PARTS; i++) {
        Octets most = {0};
        OctetPairs both = {0}, odd = {0};
        for (int each = node; each < end; each++) {
            Octets row = rows[each * 2 * blocks].part[i];
            most = max_octets(most, row);
            both += (OctetPairs)row;
            odd += (OctetPairs)row >> 8;
        }
        uint16_t half = (uint16_t)(1 << (shift - 1));
        OctetPairs even = (both - (odd << 8) + half) >> shift;
        odd = (odd + half) >> shift;
        even |= (OctetPairs)(even > 255);
        odd |= (OctetPairs)(odd > 255);
        largest->part[i] = most;
        total->part[i] = (Octets)((even & 255) | odd << 8);
    }
}

VECTOR_KERNEL void run_stage(const Network *network, const Atlas *atlas, const Stage *stage,
                             const Graph *graph, const uint8_t *from, bool is_first, Row *rows,
                             Row *summary, int blocks) {
    Sums starts[NODE_KINDS * MAX_BLOCKS];
    apply_layer(network, &stage->to_starts, summary->at, starts);
    int inputs = is_first ? FEATURES : 2 * blocks * BLOCK;
    Row *largest = summary + network->layout.shape.context / BLOCK;
    for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
        for (int block = 0; block < blocks; block++) {
            const Weight *weights =
                &network->weights[stage->to_node[kind].weights + block * BLOCK * inputs];
            const int16_t *by_ring_shape =
                &network->numbers[network->layout.by_ring_shape + block * BLOCK];
            update_nodes(graph, graph->first[kind], graph->first[kind + 1], from, inputs, weights,
                         &starts[kind * blocks + block],
                         is_first && kind == EMPTY_CELL ? by_ring_shape : NULL, rows + block,
                         blocks);
        }
    for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
        for (int block = 0; block < blocks; block++, largest++)
            pool_max_and_sum(rows + block, graph->first[kind], graph->first[kind + 1],
                             pooled_sum_shift(atlas, kind), largest, largest + NODE_KINDS * blocks,
                             blocks);
    update_context(network, &stage->to_context, (const uint8_t *)summary, summary);
}

/* What a node tells its neighbours: small enough that six add up to a byte. */
VECTOR_KERNEL Octets message_of(Octets row) {
    return (row + (1 << (NEIGHBOUR_SHIFT - 1))) >> NEIGHBOUR_SHIFT;
}

/* Writes one vector of each node's sum of its neighbours. `rows` points to that vector of the first
 * node. `grid` must be zero but at the empty cells. */
VECTOR_KERNEL void sum_neighbours(const Atlas *atlas, const Graph *graph, Octets *rows,
                                  Octets grid[GRID_PLACES], int blocks) {
    int cells = graph->first[MY_GROUP], stride = 2 * blocks * ROW_PARTS;
    Octets *sums = rows + blocks * ROW_PARTS;
    for (int node = 0; node < cells; node++)
        grid[atlas->in_grid[graph->cell[node]]] = message_of(rows[node * stride]);
    for (int node = 0; node < cells; node++) {
        const Octets *at = &grid[atlas->in_grid[graph->cell[node]]];
        sums[node * stride] = (at[-1] + at[1]) + (at[-GRID_ROW] + at[1 - GRID_ROW]) +
                              (at[GRID_ROW - 1] + at[GRID_ROW]);
    }
    for (int group = cells, end = graph->first[NODE_KINDS]; group < end; group++) {
        Octets around = {0}, message = message_of(rows[group * stride]);
        for (Bits liberties = graph->liberties[group]; liberties;) {
            int cell = take_lowest(&liberties);
            around = saturating_add(around, grid[atlas->in_grid[cell]]);
            sums[graph->node_at[cell] * stride] += message;
        }
        sums[group * stride] = around;
    }
}

VECTOR_KERNEL const uint8_t *run_stages(const Network *network, const Atlas *atlas,
                                        const Graph *graph, Activations *state, int blocks) {
    const Layout *layout = &network->layout;
    Octets grid[GRID_PLACES];
    for (int place = 0; place < GRID_PLACES; place++) {
        grid[place] = (Octets){0};
        __asm__(""); /* a call to memset takes longer */
    }
    for (int turn = 0; turn < 2; turn++)
        memset(&state->nodes[turn][graph->first[NODE_KINDS] * 2 * blocks], 0,
               (ROWS_AT_ONCE - 1) * 2 * blocks * sizeof(Row));
    update_context(network, &layout->first_context, graph->overall, state->summary);
    Row *rows = state->nodes[0];
    run_stage(network, atlas, layout->stages, graph, (const uint8_t *)graph->features, true, rows,
              state->summary, blocks);
    for (int round = 1; round <= layout->shape.rounds; round++) {
        for (int vector = 0; vector < blocks * ROW_PARTS; vector++)
            sum_neighbours(atlas, graph, (Octets *)rows + vector, grid, blocks);
        const uint8_t *from = (const uint8_t *)rows;
        rows = state->nodes[round % 2];
        run_stage(network, atlas, &layout->stages[round], graph, from, false, rows, state->summary,
                  blocks);
    }
    return (const uint8_t *)rows;
}

const uint8_t *net_forward(const Network *network, const Atlas *atlas, const Graph *graph,
                           Activations *activations) {
    return network->layout.shape.width == BLOCK
               ? run_stages(network, atlas, graph, activations, 1)
               : run_stages(network, atlas, graph, activations, MAX_BLOCKS);
}
