#include "catchup/nn/layout.h"

static int allocate_parameters(Layout *layout, int parameters) {
    return (layout->parameters += parameters) - parameters;
}

static Layer allocate_layer(Layout *layout, int activations, int other_inputs, int outputs) {
    int inputs = activations + other_inputs;
    return (Layer){inputs, outputs, activations, allocate_parameters(layout, inputs * outputs), 0};
}

Layout layout_of(NetShape shape) {
    Layout layout = {.shape = shape};
    int width = shape.width, context = shape.context, all_kinds = NODE_KINDS * width;
    Stage *end = &layout.stages[1 + shape.rounds];
    layout.first_context = allocate_layer(&layout, 0, FEATURES, context);
    for (Stage *stage = layout.stages; stage < end; stage++) {
        stage->to_starts = allocate_layer(&layout, context, 0, all_kinds);
        for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
            stage->to_node[kind] = stage == layout.stages
                                       ? allocate_layer(&layout, 0, FEATURES, width)
                                       : allocate_layer(&layout, width, width, width);
        stage->to_context = allocate_layer(&layout, context + all_kinds, all_kinds, context);
    }
    layout.matrices = layout.parameters;
    layout.first_context.bias = allocate_parameters(&layout, context);
    for (Stage *stage = layout.stages; stage < end; stage++) {
        stage->to_starts.bias = allocate_parameters(&layout, all_kinds);
        stage->to_context.bias = allocate_parameters(&layout, context);
    }
    layout.by_ring_shape = allocate_parameters(&layout, RING_SHAPES * width);
    layout.node_heads = allocate_layer(&layout, width, 0, NODE_HEADS);
    layout.context_heads = allocate_layer(&layout, context, 0, CONTEXT_HEADS);
    layout.node_heads.bias = allocate_parameters(&layout, NODE_HEADS);
    layout.context_heads.bias = allocate_parameters(&layout, CONTEXT_HEADS);
    return layout;
}
