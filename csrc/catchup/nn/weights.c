/* Lays a model's parameters out as the kernels read them. */
#include "catchup/nn/net.h"

/* Quantises a layer's weights into the kernels' order. `biases` is the index of its first bias. */
static void read_layer(Network *network, const Layer *layer, int biases,
                       const int16_t *parameters) {
    const int16_t *next = parameters + layer->weights;
    for (int input = 0; input < layer->inputs; input++)
        for (int output = 0; output < layer->outputs; output++) {
            int most = input < layer->activations ? MAX_ACTIVATION_WEIGHT : MAX_OTHER_WEIGHT;
            int weight = (*next++ + ONE / 2) >> ONE_BITS;
            weight = weight < -most ? -most : weight > most ? most : weight;
            int16_t *bias = &network->numbers[biases + output];
            *bias = (int16_t)(*bias + INPUT_OFFSET * weight);
            Weight *block =
                &network->weights[layer->weights + output / BLOCK * BLOCK * layer->inputs];
            block[weight_index(input, output % BLOCK)] = (Weight)weight;
        }
    for (int output = 0; layer->bias && output < layer->outputs; output++) {
        int16_t *bias = &network->numbers[layer->bias + output];
        *bias = (int16_t)(*bias + ONE / 2); /* so that `activate` rounds to the nearest */
    }
}

static void read_network(Network *network, NetShape shape, const int16_t *parameters) {
    const Layout *layout = &network->layout;
    network->layout = layout_of(shape);
    memcpy(network->numbers + layout->matrices, parameters + layout->matrices,
           (size_t)(layout->parameters - layout->matrices) * sizeof *parameters);
    read_layer(network, &layout->first_context, layout->first_context.bias, parameters);
    for (const Stage *stage = layout->stages; stage <= &layout->stages[shape.rounds]; stage++) {
        read_layer(network, &stage->to_starts, stage->to_starts.bias, parameters);
        for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
            read_layer(network, &stage->to_node[kind],
                       stage->to_starts.bias + (int)kind * shape.width, parameters);
        read_layer(network, &stage->to_context, stage->to_context.bias, parameters);
    }
}

void net_init(Net *net, const Board *board, const Rings *rings, NetShape shape, int phases,
              const int16_t *parameters) {
    net->is_format1 = false;
    net->phases = phases;
    atlas_init(&net->atlas, board, rings);
    for (int phase = 0; phase < phases; phase++)
        read_network(&net->networks[phase], shape,
                     parameters + phase * layout_of(shape).parameters);
}

void net_init_format1(Net *net, const Board *board, const Rings *rings, int rounds,
                      const int16_t *parameters) {
    net->is_format1 = true;
    atlas_init(&net->atlas, board, rings);
    format1_init(&net->format1, &net->atlas, rounds, parameters);
}
