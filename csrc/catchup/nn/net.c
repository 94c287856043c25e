#include "catchup/nn/net.h"

/* A node's row, and the sum of its neighbours' rows. */
typedef struct {
    Row own, around;
} Inputs;

/* The context, and the sum of the rows of each kind. */
typedef struct {
    Row context, total[NODE_KINDS];
} Summary;

/* Makes the rows of one kind of node, and adds them up. `from` must have ROWS_AT_ONCE - 1 rows to
 * spare. It may be where the rows go, as each is read before it is written. */
DENSE_KERNEL void update_nodes(const Net *net, const Stage *stage, const Graph *graph,
                               NodeKind kind, const int16_t *from, int inputs, Inputs *nodes,
                               Summary *summary) {
    Sums start;
    copy_sums(&start, &stage->node_bias[kind]);
    add_products(&start, 1, summary->context.at, WIDTH, stage->context_to_node[kind]);
    Row total = {0};
    for (int node = graph->first[kind], end = graph->first[kind + 1]; node < end;) {
        Sums sums[ROWS_AT_ONCE];
        for (int row = 0; row < ROWS_AT_ONCE; row++)
            copy_sums(&sums[row], &start);
        add_products(sums, ROWS_AT_ONCE, from + node * inputs, inputs, stage->to_node[kind]);
#pragma GCC unroll 4
        for (int row = 0; row < ROWS_AT_ONCE; row++, node++) {
            if (node == end)
                break;
            if (inputs == FEATURES && kind == EMPTY_CELL)
                add_sums(&sums[row], &net->by_ring_shape[graph->ring_shape[node]]);
            activate(&nodes[node].own, &sums[row]);
            add_row(&total, &nodes[node].own);
        }
    }
    copy_row(&summary->total[kind], &total);
}

static void update_context(const Stage *stage, Summary *summary) {
    Sums sums;
    copy_sums(&sums, &stage->context_bias);
    add_products(&sums, 1, (const int16_t *)summary, (1 + NODE_KINDS) * WIDTH, stage->to_context);
    activate(&summary->context, &sums);
}

static void gather_neighbours(const Board *board, const Graph *graph, Inputs *nodes) {
    for (int node = 0; node < graph->first[MY_GROUP]; node++) {
        const uint8_t *neighbour = board->neighbour[graph->cell[node]];
        Row around = {0};
        for (int direction = 0; direction < DIRECTIONS; direction++)
            add_row(&around, &nodes[graph->node_at[neighbour[direction]]].own);
        copy_row(&nodes[node].around, &around);
    }
    for (int group = graph->first[MY_GROUP]; group < graph->first[NODE_KINDS]; group++) {
        Row around = {0}, own;
        copy_row(&own, &nodes[group].own);
        for (Bits liberties = graph->liberties[group]; liberties;) {
            Inputs *cell = &nodes[graph->node_at[take_lowest(&liberties)]];
            add_row(&around, &cell->own);
            add_row(&cell->around, &own);
        }
        copy_row(&nodes[group].around, &around);
    }
}

static Row run_stages(const Net *net, const Graph *graph, Inputs *nodes) {
    Summary summary;
    Sums sums = net->first_context_bias;
    add_products(&sums, 1, graph->overall, FEATURES, net->to_first_context);
    activate(&summary.context, &sums);
    for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
        update_nodes(net, net->stages, graph, kind, (const int16_t *)graph->features, FEATURES,
                     nodes, &summary);
    update_context(net->stages, &summary);
    for (const Stage *stage = net->stages + 1; stage <= net->stages + net->rounds; stage++) {
        gather_neighbours(net->atlas.board, graph, nodes);
        for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
            update_nodes(net, stage, graph, kind, (const int16_t *)nodes, 2 * WIDTH, nodes,
                         &summary);
        update_context(stage, &summary);
    }
    return summary.context;
}

/* e to the power of a logit, within 0.2%. Unlike the library's, it is the same on any machine. */
static inline float odds(int32_t logit) {
    enum { FARTHEST = 30 * UNIT << WEIGHT_BITS };
    logit = logit < -FARTHEST ? -FARTHEST : logit > FARTHEST ? FARTHEST : logit;
    float exponent = 127 + (float)logit * (1.442695f / (UNIT << WEIGHT_BITS)), power;
    int32_t whole = (int32_t)exponent, bits = whole << 23;
    float part = exponent - (float)whole;
    memcpy(&power, &bits, sizeof power);
    return power * (1 + part * (0.695502f + part * (0.226270f + part * 0.078024f)));
}

static float evaluate(const Evaluator *self, const State *state, float priors[SLOTS]) {
    const Net *net = (const Net *)self;
    Graph graph;
    graph_build(&graph, &net->atlas, state);
    Inputs nodes[SLOTS + ROWS_AT_ONCE];
    memset(&nodes[graph.first[NODE_KINDS]], 0, (ROWS_AT_ONCE - 1) * sizeof *nodes);
    nodes[NO_NODE].own = (Row){0};
    Row context = run_stages(net, &graph, nodes);

    int cells = graph.first[MY_GROUP], moves = cells + state->placed;
    int32_t logits[SLOTS], highest = INT32_MIN;
    for (int node = 0; node < cells; node++)
        logits[node] = dot(&nodes[node].own, &net->to_cell_logit);
    logits[cells] = dot(&context, &net->to_end_logit) + net->end_bias * UNIT;
    for (int move = 0; move < moves; move++)
        highest = logits[move] > highest ? logits[move] : highest;
    float weights[SLOTS], total = 0;
    for (int move = 0; move < moves; move++)
        weights[move] = odds(logits[move] - highest);
    for (int move = 0; move < moves; move++)
        total += weights[move];
    memset(priors, 0, SLOTS * sizeof *priors);
    for (int move = 0; move < moves; move++)
        priors[move < cells ? graph.cell[move] : END_TURN] = weights[move] * (1 / total);
    return 1 / (1 + odds(-dot(&context, &net->to_value_logit) - net->value_bias * UNIT));
}

static void read_matrix(PairWeights *weights, int inputs, const int16_t **next) {
    for (int output = 0; output < WIDTH; output++)
        for (int input = 0; input < inputs; input++)
            weights[input / 2].to[output][input % 2] = *(*next)++;
}

static void read_sums(Sums *sums, int32_t offset, const int16_t **next) {
    for (int output = 0; output < WIDTH; output++)
        sums->at[output] = (uint32_t)(*(*next)++ * UNIT + offset);
}

size_t net_parameter_count(int rounds) {
    int context_part = NODE_KINDS * (WIDTH + 1) + (1 + NODE_KINDS) * WIDTH + 1;
    int stages = (1 + rounds) * context_part + NODE_KINDS * (FEATURES + rounds * 2 * WIDTH);
    return (size_t)WIDTH * (FEATURES + 1 + RING_SHAPES + stages + 3) + 2;
}

void net_init(Net *net, const Board *board, const Rings *rings, int rounds, const int16_t *next) {
    enum { HALF = 1 << (WEIGHT_BITS - 1) }; /* in a bias, it makes `activate` round to nearest */
    net->evaluator = (Evaluator){.evaluate = evaluate};
    net->rounds = rounds;
    atlas_init(&net->atlas, board, rings);
    read_matrix(net->to_first_context, FEATURES, &next);
    read_sums(&net->first_context_bias, HALF, &next);
    for (int shape = 0; shape < RING_SHAPES; shape++)
        read_sums(&net->by_ring_shape[shape], 0, &next);
    for (Stage *stage = net->stages; stage <= net->stages + rounds; stage++) {
        for (int kind = 0; kind < NODE_KINDS; kind++)
            read_matrix(stage->to_node[kind], stage == net->stages ? FEATURES : 2 * WIDTH, &next);
        for (int kind = 0; kind < NODE_KINDS; kind++)
            read_matrix(stage->context_to_node[kind], WIDTH, &next);
        for (int kind = 0; kind < NODE_KINDS; kind++)
            read_sums(&stage->node_bias[kind], HALF, &next);
        read_matrix(stage->to_context, (1 + NODE_KINDS) * WIDTH, &next);
        read_sums(&stage->context_bias, HALF, &next);
    }
    Row *heads[] = {&net->to_cell_logit, &net->to_value_logit, &net->to_end_logit};
    for (int head = 0; head < 3; head++, next += WIDTH)
        memcpy(heads[head], next, sizeof(Row));
    net->value_bias = next[0];
    net->end_bias = next[1];
}
