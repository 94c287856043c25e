#include "catchup/nn/format1.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

enum { UNIT = 128, WEIGHT_BITS = 12, HIGHEST = 255, AT_ONCE = VECTOR_BYTES == 32 ? 3 : 1 };
enum { OF_CELL, OF_GROUP, OF_POSITION };

static const float USUAL_ERROR_LOGIT = -2.2f;

/* How each input follows from its feature: a share of the board, half or a quarter of that,
 * unsigned, signed ("d"), the same byte, or nothing. */
static const char ENCODINGS[3][FORMAT1_FEATURES + 1] = {
    "ssshssuuudssshssuuud=u..", "ssshsuuduuuusss.........", "ssshsssshsuuuuuuuqudddd."};
static const uint8_t CELL_FEATURES[FORMAT1_FEATURES] = {
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, PLACE, PER_SIDE + PLACE};

static int decode_feature(const Atlas *atlas, char encoding, int byte) {
    int share = 4 * UNIT * (byte / atlas->per_cell) / atlas->board->cells;
    const int values[] = {share, share / 2, share / 4, 2 * byte, 2 * (byte - ONE), byte, 0};
    const char *known = "shqud=.";
    return values[strchr(known, encoding) - known];
}

static void read_matrix(const int16_t **next, PairWeights *weights, int inputs) {
    for (int output = 0; output < BLOCK; output++)
        for (int input = 0; input < inputs; input++)
            weights[input / 2].to[output][input % 2] = *(*next)++;
}

/* A bias has a half added, so that `activate` rounds to the nearest. */
static void read_sums(const int16_t **next, WideSums *sums, int rows, bool is_bias) {
    for (int i = 0; i < rows * BLOCK; i++)
        sums[i / BLOCK].at[i % BLOCK] =
            (uint32_t)(*(*next)++ * UNIT + (is_bias << (WEIGHT_BITS - 1)));
}

int format1_parameter_count(int rounds) {
    int context_part = NODE_KINDS * (BLOCK + 1) + (1 + NODE_KINDS) * BLOCK + 1;
    int stages = (1 + rounds) * context_part + NODE_KINDS * (FORMAT1_FEATURES + rounds * 2 * BLOCK);
    return BLOCK * (FORMAT1_FEATURES + 1 + RING_SHAPES + stages + 3) + 2;
}

void format1_init(Format1 *net, const Atlas *atlas, int rounds, const int16_t *next) {
    net->rounds = rounds;
    read_matrix(&next, net->to_first_context, FORMAT1_FEATURES);
    read_sums(&next, &net->first_context_bias, 1, true);
    read_sums(&next, net->by_ring_shape, RING_SHAPES, false);
    for (Format1Stage *stage = net->stages; stage <= &net->stages[rounds]; stage++) {
        for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
            read_matrix(&next, stage->to_node[kind],
                        stage > net->stages ? 2 * BLOCK : FORMAT1_FEATURES);
        for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
            read_matrix(&next, stage->context_to_node[kind], BLOCK);
        read_sums(&next, stage->node_bias, NODE_KINDS, true);
        read_matrix(&next, stage->to_context, (1 + NODE_KINDS) * BLOCK);
        read_sums(&next, &stage->context_bias, 1, true);
    }
    int16_t *heads[] = {net->to_move_logit, net->to_value, net->to_end_turn};
    for (int head = 0; head < 3; head++, next += BLOCK)
        memcpy(heads[head], next, BLOCK * sizeof *next);
    net->value_bias = next[0];
    net->end_turn_bias = next[1];
    for (int owner = OF_CELL; owner <= OF_POSITION; owner++)
        for (int input = 0; input < FORMAT1_FEATURES; input++)
            for (int byte = 0; byte < 256; byte++)
                net->inputs[owner][input][byte] =
                    (int16_t)decode_feature(atlas, ENCODINGS[owner][input], byte);
}

/* Each lane holds two 16-bit numbers. Gives the dot product of the pairs in each lane. */
VECTOR_KERNEL Lanes pair_products(Lanes a, Lanes b) {
#if defined(__AVX2__)
    return (Lanes)_mm256_madd_epi16((__m256i)a, (__m256i)b);
#elif defined(__SSE2__)
    return (Lanes)_mm_madd_epi16((__m128i)a, (__m128i)b);
#else
    typedef int32_t Signed __attribute__((vector_size(sizeof(Lanes))));
    return (Lanes)(((Signed)(a << 16) >> 16) * ((Signed)(b << 16) >> 16)) +
           (Lanes)(((Signed)a >> 16) * ((Signed)b >> 16));
#endif
}

/* Sets `sums` to `start` plus `from` times `weights`, for `rows` rows that are two blocks apart. */
VECTOR_KERNEL void apply_weights(WideSums *sums, int rows, const WideSums *start,
                                 const int16_t *from, int inputs, const PairWeights *weights) {
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < WIDE_PARTS; i++)
            sums[row].part[i] = start->part[i];
#pragma GCC unroll 1
    for (int pair = 0; pair < inputs / 2; pair++)
        for (int row = 0; row < rows; row++) {
            uint32_t both;
            memcpy(&both, from + 2 * (row * BLOCK + pair), sizeof both);
            for (int i = 0; i < WIDE_PARTS; i++)
                sums[row].part[i] += pair_products(both + (Lanes){0}, weights[pair].part[i]);
        }
}

VECTOR_KERNEL void activate(int16_t *restrict row, const WideSums *restrict sums) {
#pragma GCC unroll 1
    for (int i = 0; i < BLOCK; i++) {
        int32_t value = (int32_t)sums->at[i] >> WEIGHT_BITS;
        row[i] = (int16_t)(value < 0 ? 0 : value > HIGHEST ? HIGHEST : value);
    }
}

VECTOR_KERNEL void add_row(int16_t *restrict total, const int16_t *restrict row) {
#pragma GCC unroll 1
    for (int i = 0; i < BLOCK; i++)
        total[i] = (int16_t)(total[i] + row[i]);
}

/* Each node has its inputs, or its row and then the sum of its neighbours'. The summary is the
 * context, and each kind's total. */
typedef struct {
    _Alignas(64) int16_t nodes[PADDED_NODES][2 * BLOCK];
    int16_t summary[(1 + NODE_KINDS) * BLOCK];
} Rows;

static void run_stage(const Format1 *net, const Format1Stage *stage, const Graph *graph,
                      Rows *rows) {
    bool is_first = stage == net->stages;
    WideSums start, sums[AT_ONCE];
    for (NodeKind kind = 0; kind < NODE_KINDS; kind++) {
        apply_weights(&start, 1, &stage->node_bias[kind], rows->summary, BLOCK,
                      stage->context_to_node[kind]);
        int16_t *total = memset(&rows->summary[(1 + kind) * BLOCK], 0, BLOCK * sizeof *total);
        for (int node = graph->first[kind], end = graph->first[kind + 1]; node < end;) {
            WideSums some[AT_ONCE];
            apply_weights(some, AT_ONCE, &start, rows->nodes[node],
                          is_first ? FORMAT1_FEATURES : 2 * BLOCK, stage->to_node[kind]);
            for (int row = 0; row < AT_ONCE; row++)
                for (int i = 0; i < WIDE_PARTS; i++)
                    sums[row].part[i] = some[row].part[i];
            for (int row = 0; row < AT_ONCE && node < end; row++, node++) {
                for (int i = 0; is_first && kind == EMPTY_CELL && i < WIDE_PARTS; i++)
                    sums[row].part[i] += net->by_ring_shape[graph->ring_shape[node]].part[i];
                activate(rows->nodes[node], &sums[row]);
                add_row(total, rows->nodes[node]);
            }
        }
    }
    apply_weights(&start, 1, &stage->context_bias, rows->summary, (1 + NODE_KINDS) * BLOCK,
                  stage->to_context);
    activate(rows->summary, &start);
}

static void sum_neighbours(const Board *board, const Graph *graph, Rows *rows) {
    for (int node = 0; node < graph->first[NODE_KINDS]; node++)
        memset(rows->nodes[node] + BLOCK, 0, BLOCK * sizeof **rows->nodes);
    for (int node = 0; node < graph->first[MY_GROUP]; node++)
        for (int direction = 0; direction < DIRECTIONS; direction++)
            add_row(rows->nodes[node] + BLOCK,
                    rows->nodes[graph->node_at[board->neighbour[graph->cell[node]][direction]]]);
    for (int group = graph->first[MY_GROUP]; group < graph->first[NODE_KINDS]; group++)
        for (Bits liberties = graph->liberties[group]; liberties;) {
            int node = graph->node_at[take_lowest(&liberties)];
            add_row(rows->nodes[group] + BLOCK, rows->nodes[node]);
            add_row(rows->nodes[node] + BLOCK, rows->nodes[group]);
        }
}

static float head_logit(const int16_t *row, const int16_t *weights, int bias) {
    int32_t total = bias * UNIT;
    for (int i = 0; i < BLOCK; i++)
        total += row[i] * weights[i];
    return (float)total * (1.0f / (UNIT << WEIGHT_BITS));
}

void format1_logits(const Format1 *net, const Atlas *atlas, const Graph *graph, float cells[SLOTS],
                    float overall[CONTEXT_HEADS]) {
    Rows rows = {0};
    int16_t position[FORMAT1_FEATURES];
    for (int input = 0; input < FORMAT1_FEATURES; input++) {
        position[input] = net->inputs[OF_POSITION][input][graph->overall[input]];
        for (int node = 0; node < graph->first[MY_GROUP]; node++)
            rows.nodes[node][input] =
                net->inputs[OF_CELL][input][graph->features[node][CELL_FEATURES[input]]];
        for (int node = graph->first[MY_GROUP]; node < graph->first[NODE_KINDS]; node++)
            rows.nodes[node][input] = net->inputs[OF_GROUP][input][graph->features[node][input]];
    }
    WideSums sums;
    apply_weights(&sums, 1, &net->first_context_bias, position, FORMAT1_FEATURES,
                  net->to_first_context);
    activate(rows.summary, &sums);
    for (int stage = 0; stage <= net->rounds; stage++) {
        if (stage)
            sum_neighbours(atlas->board, graph, &rows);
        run_stage(net, &net->stages[stage], graph, &rows);
    }
    for (int node = 0; node < graph->first[MY_GROUP]; node++)
        cells[node] = head_logit(rows.nodes[node], net->to_move_logit, 0);
    overall[VALUE_LOGIT] = head_logit(rows.summary, net->to_value, net->value_bias);
    overall[END_TURN_LOGIT] = head_logit(rows.summary, net->to_end_turn, net->end_turn_bias);
    overall[FINAL_MARGIN] = 0;
    overall[ERROR_LOGIT] = USUAL_ERROR_LOGIT;
}
