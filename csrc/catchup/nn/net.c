/* Reads the network's outputs off its last activations. */
#include "catchup/nn/forward.h"
#include "catchup/nn/odds.h"
#include "catchup/rules/ranked_move.h"

enum { LANES = 16 };

static const float NO_LOGIT = -1e6f;

/* Activations are small enough that this cannot overflow. */
VECTOR_KERNEL int32_t dot(const uint8_t *row, const int16_t *weights) {
    int32_t total = 0;
#pragma GCC unroll 1
    for (int i = 0; i < BLOCK; i++)
        total += (int16_t)row[i] * weights[i];
    return total;
}

VECTOR_KERNEL float head_output(const Network *network, const Layer *heads, int head,
                                const uint8_t *row) {
    const int16_t *weights = &network->numbers[heads->weights + head * heads->inputs];
    int32_t sum = dot(row, weights) + ONE * network->numbers[heads->bias + head];
    if (heads->inputs > BLOCK)
        sum += dot(row + BLOCK, weights + BLOCK);
    return (float)sum * (1.0f / (ONE * PARAMETER_ONE));
}

static const Network *network_for_phase(const Net *net, const Graph *graph) {
    int cells = net->atlas.board->cells, stones = cells - graph->first[MY_GROUP];
    int phase =
        (BOARD_PARTS * stones - FIRST_PHASED_PART * cells) * net->phases / (PHASED_PARTS * cells);
    return &net->networks[phase < 0 ? 0 : phase < net->phases ? phase : net->phases - 1];
}

static void compute_logits(const Net *net, const Graph *graph, float cells[SLOTS],
                           float overall[CONTEXT_HEADS]) {
    Activations last;
    const Network *network = network_for_phase(net, graph);
    const Layout *layout = &network->layout;
    const uint8_t *row = net_forward(network, &net->atlas, graph, &last);
    for (int node = 0; node < graph->first[MY_GROUP]; node++, row += 2 * layout->shape.width)
        cells[node] = head_output(network, &layout->node_heads, MOVE_LOGIT, row);
    for (int head = 0; head < CONTEXT_HEADS; head++)
        overall[head] =
            head_output(network, &layout->context_heads, head, (const uint8_t *)last.summary);
}

/* Places each value by counting the higher ones, which needs no branch and runs in vectors. */
static void sort_descending(const int32_t *restrict from, int length, int32_t *restrict to) {
    for (int first = 0; first < length; first += LANES) {
        int32_t place[LANES] = {0};
        for (int other = 0; other < length; other++)
#pragma GCC unroll 1
            for (int i = 0; i < LANES; i++)
                place[i] += from[other] > from[first + i];
        for (int i = 0; i < LANES && first + i < length; i++)
            to[place[i]] = from[first + i];
    }
}

/* The softmax adds up lane by lane, so that every build rounds alike. */
static void softmax_and_sort(const uint8_t moves[SLOTS], float weights[SLOTS + LANES],
                             float sharpness, Evaluation *evaluation) {
    int length = evaluation->moves, padded = (length + LANES - 1) & -LANES;
    float highest = NO_LOGIT, totals[LANES] = {0}, total = 0;
    for (int i = 0; i < LANES; i++)
        weights[length + i] = NO_LOGIT;
    for (int move = 0; move < length; move++)
        highest = weights[move] > highest ? weights[move] : highest;
    for (int first = 0; first < padded; first += LANES)
#pragma GCC unroll 1
        for (int i = 0; i < LANES; i++)
            totals[i] += weights[first + i] = fast_exp((weights[first + i] - highest) * sharpness);
    for (int i = 0; i < LANES / 4; i++)
        total += (totals[i] + totals[i + 4]) + (totals[i + 8] + totals[i + 12]);
    int32_t ranked[SLOTS];
    for (int first = 0; first < padded; first += LANES)
#pragma GCC unroll 1
        for (int i = 0; i < LANES; i++)
            ranked[first + i] = ranked_move(weights[first + i] * (1 / total), moves[first + i]);
    sort_descending(ranked, length, evaluation->ranked);
}

void net_evaluate(const Net *net, const State *state, float sharpness, Evaluation *evaluation) {
    Graph graph;
    float logits[SLOTS + LANES], overall[CONTEXT_HEADS];
    graph_build(&graph, &net->atlas, state);
    if (net->is_format1)
        format1_logits(&net->format1, &net->atlas, &graph, logits, overall);
    else
        compute_logits(net, &graph, logits, overall);
    int cells = graph.first[MY_GROUP];
    logits[cells] = overall[END_TURN_LOGIT];
    graph.cell[cells] = END_TURN;
    evaluation->moves = cells + state->placed;
    softmax_and_sort(graph.cell, logits, sharpness, evaluation);
    const Board *board = net->atlas.board;
    float margin = overall[FINAL_MARGIN] * (float)board->size, most = (float)board->cells;
    evaluation->value = sigmoid(overall[VALUE_LOGIT]);
    evaluation->margin = margin < -most ? -most : margin > most ? most : margin;
    evaluation->error = sigmoid(overall[ERROR_LOGIT]);
}

void net_ownership(const Net *net, const State *state, float ownership[SLOTS]) {
    memset(ownership, 0, SLOTS * sizeof *ownership);
    if (net->is_format1)
        return;
    Graph graph;
    Activations last;
    graph_build(&graph, &net->atlas, state);
    const Network *network = network_for_phase(net, &graph);
    const Layout *layout = &network->layout;
    const uint8_t *row = net_forward(network, &net->atlas, &graph, &last);
    for (int node = 0; node < graph.first[NODE_KINDS]; node++, row += 2 * layout->shape.width) {
        float mine = sigmoid(head_output(network, &layout->node_heads, ENDS_IN_MINE, row));
        float theirs = sigmoid(head_output(network, &layout->node_heads, ENDS_IN_THEIRS, row));
        if (node < graph.first[MY_GROUP])
            ownership[graph.cell[node]] = mine - theirs;
        else
            for (Bits stones = graph.stones[node]; stones;)
                ownership[take_lowest(&stones)] = node < graph.first[THEIR_GROUP] ? mine : -theirs;
    }
}
