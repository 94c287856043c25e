#include "catchup/fit/dense.h"

static void link_rows(DenseRow rows[], int from, int to) {
    rows[from].links[to / 8] |= (uint8_t)(1 << to % 8);
    rows[to].links[from / 8] |= (uint8_t)(1 << from % 8);
}

static void write_rows(const Atlas *atlas, const Graph *graph, DenseRow rows[SLOTS]) {
    for (int row = 0; row < SLOTS; row++)
        rows[row] = (DenseRow){.kind = NODE_KINDS};
    for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
        for (int node = graph->first[kind]; node < graph->first[kind + 1]; node++) {
            memcpy(rows[node].features, graph->features[node], FEATURES);
            rows[node].kind = (uint8_t)kind;
            Bits cells = kind == EMPTY_CELL ? atlas->board->around[graph->cell[node]]
                                            : graph->liberties[node];
            while (cells) {
                int other = graph->node_at[take_lowest(&cells)];
                if (other != NO_NODE)
                    link_rows(rows, node, other);
            }
        }
    for (int node = 0; node < graph->first[MY_GROUP]; node++) {
        rows[node].ring_shape[0] = (uint8_t)graph->ring_shape[node];
        rows[node].ring_shape[1] = (uint8_t)(graph->ring_shape[node] >> 8);
    }
    memcpy(rows[NO_NODE].features, graph->overall, FEATURES);
}

void dense_write(const Atlases *atlases, const Sample *sample, DenseRow rows[SLOTS],
                 float targets[SLOTS][TARGETS_PER_ROW]) {
    const Atlas *atlas = &atlases->of[sample->size][sample->rules];
    State state = state_of_sample(atlas->board, sample);
    Graph graph;
    graph_build(&graph, atlas, &state);
    write_rows(atlas, &graph, rows);
    rows[NO_NODE].ring_shape[0] = state.placed;
    rows[NO_NODE].ring_shape[1] = (uint8_t)atlas->large_board;

    float policy[SLOTS];
    SampleTargets labels = targets_of_sample(atlas, &graph, sample, policy);
    memset(targets, 0, SLOTS * sizeof *targets);
    for (int node = 0; node < graph.first[MY_GROUP]; node++)
        targets[node][0] = labels.policy_weight * policy[node];
    for (int node = 0; node < graph.first[NODE_KINDS]; node++)
        for (int side = 0; side < 2; side++)
            targets[node][1 + side] = ends_in_largest(sample, side, graph.cell[node]);
    targets[NO_NODE][0] = labels.policy_weight * labels.end_turn;
    targets[NO_NODE][1] = labels.value;
    targets[NO_NODE][2] = labels.final_margin;
}
