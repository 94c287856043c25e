/* Lays a model's parameters out as the kernels read them. */
#include "catchup/nn/net.h"

enum { HALF = 1 << (WEIGHT_BITS - 1) }; /* in a bias, it makes `activate` round to nearest */

typedef struct {
    const int16_t *next;
    int width;
} Reader;

/* `stride` leads from one block's weights to the next. */
static void read_matrix(Reader *reader, PairWeights *weights, size_t stride, int inputs) {
    for (int output = 0; output < reader->width; output++)
        for (int input = 0; input < inputs; input++)
            weights[output / BLOCK * stride + input / 2].to[output % BLOCK][input % 2] =
                *reader->next++;
}

#define READ_MATRIX(reader, blocks, inputs)                                                        \
    read_matrix(reader, (PairWeights *)(blocks), sizeof *(blocks) / sizeof **(blocks), inputs)

/* Sums of neighbours come in a coarser unit than a node's own row, so their weights are finer. */
static void read_byte_matrix(Reader *reader, Stage *stage, NodeKind kind) {
    for (int output = 0; output < reader->width; output++)
        for (int input = 0; input < 2 * reader->width; input++) {
            bool own = input < reader->width;
            int finer = own ? 0 : kind == EMPTY_CELL ? CELL_SUM_SHIFT : GROUP_SUM_SHIFT;
            int shift = WEIGHT_BITS - BYTE_UNIT_BITS - finer;
            int most = own ? MAX_OWN_WEIGHT : MAX_AROUND_WEIGHT;
            int weight = (*reader->next++ + (1 << (shift - 1))) >> shift;
            weight = weight < -most ? -most : weight > most ? most : weight;
            set_byte_weight(stage->bytes_to_node[kind][output / BLOCK], input, output % BLOCK,
                            weight);
        }
}

static void read_sums(Reader *reader, Sums *sums, int32_t offset) {
    for (int output = 0; output < BLOCK; output++)
        sums->at[output] = (uint32_t)(*reader->next++ * UNIT + offset);
}

static void read_bias(Reader *reader, Sums blocks[]) {
    for (int block = 0; block < reader->width / BLOCK; block++)
        read_sums(reader, &blocks[block], HALF);
}

static void read_stage(Reader *reader, Stage *stage, bool is_round, int bits) {
    for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
        if (is_round && bits == 8)
            read_byte_matrix(reader, stage, kind);
        else
            READ_MATRIX(reader, stage->to_node[kind], is_round ? 2 * reader->width : FEATURES);
    for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
        READ_MATRIX(reader, stage->context_to_node[kind], reader->width);
    for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
        read_bias(reader, stage->node_bias[kind]);
    READ_MATRIX(reader, stage->to_context, (1 + NODE_KINDS) * reader->width);
    read_bias(reader, stage->context_bias);
}

static void read_head(Reader *reader, Head *head) {
    memcpy(head->weights, reader->next, (size_t)reader->width * sizeof *reader->next);
    reader->next += reader->width;
    head->bias = 0;
}

size_t net_parameter_count(NetShape shape) {
    int width = shape.width, context_part = NODE_KINDS * (width + 1) + (1 + NODE_KINDS) * width + 1;
    int stages =
        (1 + shape.rounds) * context_part + NODE_KINDS * (FEATURES + shape.rounds * 2 * width);
    return (size_t)width * (FEATURES + 1 + RING_SHAPES + stages + 7) + 6;
}

void net_init(Net *net, const Board *board, const Rings *rings, NetShape shape,
              const int16_t *parameters) {
    Reader reader = {parameters, shape.width};
    net->shape = shape;
    atlas_init(&net->atlas, board, rings);
    READ_MATRIX(&reader, net->to_first_context, FEATURES);
    read_bias(&reader, net->first_context_bias);
    for (int ring = 0; ring < RING_SHAPES; ring++)
        for (int block = 0; block < shape.width / BLOCK; block++)
            read_sums(&reader, &net->by_ring_shape[block][ring], 0);
    for (int stage = 0; stage <= shape.rounds; stage++)
        read_stage(&reader, &net->stages[stage], stage > 0, shape.bits);
    read_head(&reader, &net->cell_logit);
    read_head(&reader, &net->value);
    read_head(&reader, &net->end_logit);
    net->value.bias = *reader.next++ * UNIT;
    net->end_logit.bias = *reader.next++ * UNIT;
    Head *heads[] = {&net->ends_largest[0], &net->ends_largest[1], &net->margin, &net->error};
    for (int head = 0; head < 4; head++) {
        read_head(&reader, heads[head]);
        heads[head]->bias = *reader.next++ * UNIT;
    }
}
