#include "catchup/nn/batch.h"

static Bits cells_of(const uint64_t words[2]) { return from_words(words[0], words[1]); }

bool sample_graph(Graph *graph, const Atlas *atlas, const Sample *sample) {
    const Board *board = atlas->board;
    Bits mine = cells_of(sample->stones[0]), theirs = cells_of(sample->stones[1]);
    if (mine & theirs || (mine | theirs) >= board->full)
        return false;
    State state = state_at_turn_start(board, mine, theirs, sample->left);
    state.placed = sample->placed;
    state.grew = sample->grew;
    graph_build(graph, atlas, &state);
    return true;
}

/* Writes a node's neighbours, and returns where they end. `offsets` lead from the graph's numbers
 * for each kind to the batch's. */
static int32_t *write_links(int32_t *link, const Board *board, const Graph *graph, int node,
                            const int offsets[NODE_KINDS]) {
    bool is_cell = node < graph->first[MY_GROUP];
    for (Bits cells = is_cell ? board->around[graph->cell[node]] : graph->liberties[node]; cells;) {
        int other = graph->node_at[take_lowest(&cells)];
        if (other != NO_NODE)
            *link++ = offsets[EMPTY_CELL] + other;
    }
    for (int kind = MY_GROUP; is_cell && kind < NODE_KINDS; kind++)
        for (int group = graph->first[kind]; group < graph->first[kind + 1]; group++)
            if (graph->liberties[group] & bit(graph->cell[node]))
                *link++ = offsets[kind] + group;
    return link;
}

static void write_node(const Batch *batch, int index, const Graph *graph, int node,
                       const Sample *sample) {
    int cell = graph->cell[node];
    for (int feature = 0; feature < FEATURES; feature++)
        batch->features[index * FEATURES + feature] = (float)graph->features[node][feature] / UNIT;
    for (int side = 0; side < 2; side++)
        batch->ends_largest[2 * index + side] =
            (cells_of(sample->final_largest[side]) & bit(cell)) != 0;
    if (node < graph->first[MY_GROUP]) {
        batch->ring_shape[index] = graph->ring_shape[node];
        batch->policy[index] = sample->policy[cell];
    }
}

void batch_write(const Batch *batch, const Atlas *const atlases[], const Graph graphs[],
                 const Sample samples[], int length) {
    int32_t *first = batch->first_node, *link = batch->links;
    first[0] = 0;
    for (int kind = 0; kind < NODE_KINDS; kind++)
        for (int i = 0; i < length; i++, first++)
            first[1] = first[0] + graphs[i].first[kind + 1] - graphs[i].first[kind];
    for (int kind = 0; kind < NODE_KINDS; kind++)
        for (int i = 0; i < length; i++) {
            const Graph *graph = &graphs[i];
            int offsets[NODE_KINDS];
            for (int other = 0; other < NODE_KINDS; other++)
                offsets[other] = batch->first_node[other * length + i] - graph->first[other];
            for (int node = graph->first[kind]; node < graph->first[kind + 1]; node++) {
                write_node(batch, offsets[kind] + node, graph, node, &samples[i]);
                batch->first_link[offsets[kind] + node] = (int32_t)(link - batch->links);
                link = write_links(link, atlases[i]->board, graph, node, offsets);
            }
        }
    batch->first_link[*first] = (int32_t)(link - batch->links);
    for (int i = 0; i < length; i++)
        for (int feature = 0; feature < FEATURES; feature++)
            batch->overall[i * FEATURES + feature] = (float)graphs[i].overall[feature] / UNIT;
}
