#include "catchup/fit/batch.h"

bool sample_is_valid(const Atlases *atlases, const Sample *sample) {
    if (sample->size < 2 || sample->size > LARGEST_SIZE || sample->rules > RULES_LEAD)
        return false;
    Bits mine = load_cells(sample->stones[0]), theirs = load_cells(sample->stones[1]);
    return !(mine & theirs) &&
           (mine | theirs) < atlases->of[sample->size][sample->rules].board->full;
}

static void write_features(float *restrict to, const uint8_t *restrict features) {
    for (int feature = 0; feature < FEATURES; feature++)
        to[feature] = (float)features[feature] * (1.0f / ONE);
}

/* Appends the empty cells' edges at `link`, and returns their end. `offsets` turn the graph's node
 * numbers of each kind into the batch's. */
static int32_t *write_cell_links(const Batch *batch, int32_t *link, const Board *board,
                                 const Graph *graph, const int offsets[NODE_KINDS]) {
    int32_t groups[SLOTS][DIRECTIONS];
    uint8_t touched[SLOTS] = {0};
    for (NodeKind kind = MY_GROUP; kind < NODE_KINDS; kind++)
        for (int group = graph->first[kind]; group < graph->first[kind + 1]; group++)
            for (Bits cells = graph->liberties[group]; cells;) {
                int cell = take_lowest(&cells);
                groups[cell][touched[cell]++] = offsets[kind] + group;
            }
    for (int node = 0; node < graph->first[MY_GROUP]; node++) {
        int cell = graph->cell[node];
        batch->first_link[offsets[EMPTY_CELL] + node] = (int32_t)(link - batch->links);
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            int other = graph->node_at[board->neighbour[cell][direction]];
            *link = offsets[EMPTY_CELL] + other;
            link += other != NO_NODE;
        }
        memcpy(link, groups[cell], sizeof groups[cell]);
        link += touched[cell];
    }
    return link;
}

static int32_t *write_group_links(const Batch *batch, int32_t *link, const Graph *graph,
                                  NodeKind kind, const int offsets[NODE_KINDS]) {
    for (int group = graph->first[kind]; group < graph->first[kind + 1]; group++) {
        batch->first_link[offsets[kind] + group] = (int32_t)(link - batch->links);
        for (Bits cells = graph->liberties[group]; cells;)
            *link++ = offsets[EMPTY_CELL] + graph->node_at[take_lowest(&cells)];
    }
    return link;
}

static void write_nodes(const Batch *batch, const Graph *graph, NodeKind kind, int offset,
                        const Sample *sample) {
    for (int node = graph->first[kind]; node < graph->first[kind + 1]; node++) {
        int cell = graph->cell[node];
        write_features(&batch->features[(offset + node) * FEATURES], graph->features[node]);
        for (int side = 0; side < 2; side++)
            batch->ends_largest[2 * (offset + node) + side] = ends_in_largest(sample, side, cell);
    }
}

SampleTargets targets_of_sample(const Atlas *atlas, const Graph *graph, const Sample *sample,
                                float policy[]) {
    int end_turn = sample->placed ? sample->policy[SAMPLE_END_TURN] : 0, visits = end_turn;
    for (int node = 0; node < graph->first[MY_GROUP]; node++)
        visits += sample->policy[graph->cell[node]];
    float share = visits ? 1 / (float)visits : 0;
    for (int node = 0; node < graph->first[MY_GROUP]; node++)
        policy[node] = share * sample->policy[graph->cell[node]];
    int margin =
        count(load_cells(sample->final_largest[0])) - count(load_cells(sample->final_largest[1]));
    return (SampleTargets){.value = sample->value,
                           .final_margin =
                               (sample->ease ? (float)sample->ease / EASE_ONE : (float)margin) /
                               sample->size,
                           .end_turn = share * (float)end_turn,
                           .policy_weight = visits ? sample->policy_weight : 0,
                           .placed = sample->placed != 0,
                           .large_board = (float)atlas->large_board};
}

static void write_targets(const Batch *batch, int index, const Atlas *atlas, const Graph *graph,
                          const Sample *sample) {
    int first = batch->first_node[index];
    for (int node = 0; node < graph->first[MY_GROUP]; node++)
        batch->ring_shape[first + node] = graph->ring_shape[node];
    batch->labels[index] = targets_of_sample(atlas, graph, sample, &batch->policy[first]);
    write_features(&batch->overall[index * FEATURES], graph->overall);
}

void batch_write(Batch *batch, const Atlases *atlases, const Sample samples[], int length,
                 Graph graphs[]) {
    batch->length = length;
    for (int i = 0; i < length; i++) {
        const Atlas *atlas = &atlases->of[samples[i].size][samples[i].rules];
        State state = state_of_sample(atlas->board, &samples[i]);
        graph_build(&graphs[i], atlas, &state);
    }
    int32_t *first = batch->first_node, *link = batch->links;
    first[0] = 0;
    for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
        for (int i = 0; i < length; i++, first++)
            first[1] = first[0] + graphs[i].first[kind + 1] - graphs[i].first[kind];
    for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
        for (int i = 0; i < length; i++) {
            const Graph *graph = &graphs[i];
            const Atlas *atlas = &atlases->of[samples[i].size][samples[i].rules];
            int offsets[NODE_KINDS];
            for (int other = 0; other < NODE_KINDS; other++)
                offsets[other] = batch->first_node[other * length + i] - graph->first[other];
            write_nodes(batch, graph, kind, offsets[kind], &samples[i]);
            if (kind == EMPTY_CELL) {
                write_targets(batch, i, atlas, graph, &samples[i]);
                link = write_cell_links(batch, link, atlas->board, graph, offsets);
            } else {
                link = write_group_links(batch, link, graph, kind, offsets);
            }
        }
    batch->first_link[*first] = (int32_t)(link - batch->links);
}
