/* Reads the network's outputs off its last activations. */
#include "catchup/nn/forward.h"
#include "catchup/rules/ranked_move.h"

/* e to the power of a logit, within 0.2%. Unlike the library's, it is the same on any machine. */
static inline float odds(float logit) {
    logit = logit < -30 ? -30 : logit > 30 ? 30 : logit;
    float exponent = 127 + logit * 1.442695f, power;
    int32_t whole = (int32_t)exponent, bits = whole << 23;
    float part = exponent - (float)whole;
    memcpy(&power, &bits, sizeof power);
    return power * (1 + part * (0.695502f + part * (0.226270f + part * 0.078024f)));
}

static inline float sigmoid(float logit) { return 1 / (1 + odds(-logit)); }

DENSE_KERNEL float output(const Head *head, const Row *row, int blocks) {
    int32_t sum = dot(row, head->weights) + head->bias;
    if (blocks > 1)
        sum += dot(row + 1, head->weights + 1);
    return (float)sum * (1.0f / (UNIT << WEIGHT_BITS));
}

/* By counting, for each, how many are higher: that needs no branch, and runs in vectors. */
static void sort_descending(const int32_t *restrict from, int length, int32_t *restrict to) {
    enum { AT_ONCE = 16 };
    for (int first = 0; first < length; first += AT_ONCE) {
        int32_t place[AT_ONCE] = {0};
        for (int other = 0; other < length; other++)
#pragma GCC unroll 1
            for (int i = 0; i < AT_ONCE; i++)
                place[i] += from[other] > from[first + i];
        for (int i = 0; i < AT_ONCE && first + i < length; i++)
            to[place[i]] = from[first + i];
    }
}

static void rank_moves(const Graph *graph, float weights[SLOTS], float sharpness,
                       Evaluation *evaluation) {
    int moves = evaluation->moves, cells = graph->first[MY_GROUP];
    float highest = weights[0], total = 0;
    for (int move = 1; move < moves; move++)
        highest = weights[move] > highest ? weights[move] : highest;
    for (int move = 0; move < moves; move++)
        weights[move] = odds((weights[move] - highest) * sharpness);
    for (int move = 0; move < moves; move++)
        total += weights[move];
    int32_t ranked[SLOTS] = {0};
    for (int move = 0; move < cells; move++)
        ranked[move] = ranked_move(weights[move] * (1 / total), graph->cell[move]);
    if (moves > cells)
        ranked[cells] = ranked_move(weights[cells] * (1 / total), END_TURN);
    sort_descending(ranked, moves, evaluation->ranked);
}

void net_evaluate(const Net *net, const State *state, float sharpness, Evaluation *evaluation) {
    Graph graph;
    Activations last;
    graph_build(&graph, &net->atlas, state);
    net_forward(net, &graph, &last);
    int blocks = net->shape.width / BLOCK, cells = graph.first[MY_GROUP];
    float logits[SLOTS];
    for (int node = 0; node < cells; node++)
        logits[node] = output(&net->cell_logit, &last.rows[node * blocks], blocks);
    logits[cells] = output(&net->end_logit, last.summary, blocks);
    evaluation->moves = cells + state->placed;
    rank_moves(&graph, logits, sharpness, evaluation);
    evaluation->value = sigmoid(output(&net->value, last.summary, blocks));
    const Board *board = net->atlas.board;
    float margin = output(&net->margin, last.summary, blocks) * (float)board->size;
    float most = (float)board->cells;
    evaluation->margin = margin < -most ? -most : margin > most ? most : margin;
    evaluation->error = sigmoid(output(&net->error, last.summary, blocks));
}

void net_ownership(const Net *net, const State *state, float ownership[SLOTS]) {
    Graph graph;
    Activations last;
    graph_build(&graph, &net->atlas, state);
    net_forward(net, &graph, &last);
    int blocks = net->shape.width / BLOCK;
    for (int node = 0; node < graph.first[NODE_KINDS]; node++) {
        const Row *row = &last.rows[node * blocks];
        float mine = sigmoid(output(&net->ends_largest[0], row, blocks));
        float theirs = sigmoid(output(&net->ends_largest[1], row, blocks));
        int cell = graph.cell[node];
        bool is_mine = state->mine & bit(cell);
        if (node < graph.first[MY_GROUP])
            ownership[cell] = mine - theirs;
        else
            for (Bits stones =
                     group_with(net->atlas.board, cell, is_mine ? state->mine : state->theirs);
                 stones;)
                ownership[take_lowest(&stones)] = is_mine ? mine : -theirs;
    }
}
