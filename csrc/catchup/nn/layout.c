#include "catchup/nn/layout.h"

static int take(Layout *layout, int parameters) {
    return (layout->parameters += parameters) - parameters;
}

static Layer layer(Layout *layout, int activations, int other_inputs, int outputs) {
    int inputs = activations + other_inputs;
    return (Layer){inputs, outputs, activations, take(layout, inputs * outputs), 0};
}

Layout layout_of(NetShape shape) {
    Layout layout = {.shape = shape};
    int width = shape.width, context = shape.context, all_kinds = NODE_KINDS * width;
    Stage *end = &layout.stages[1 + shape.rounds];
    layout.first_context = layer(&layout, 0, FEATURES, context);
    for (Stage *stage = layout.stages; stage < end; stage++) {
        stage->to_starts = layer(&layout, context, 0, all_kinds);
        for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
            stage->to_node[kind] = stage == layout.stages ? layer(&layout, 0, FEATURES, width)
                                                          : layer(&layout, width, width, width);
        stage->to_context = layer(&layout, context + all_kinds, all_kinds, context);
    }
    layout.matrices = layout.parameters;
    layout.first_context.bias = take(&layout, context);
    for (Stage *stage = layout.stages; stage < end; stage++) {
        stage->to_starts.bias = take(&layout, all_kinds);
        stage->to_context.bias = take(&layout, context);
    }
    layout.by_ring_shape = take(&layout, RING_SHAPES * width);
    layout.node_heads = layer(&layout, width, 0, NODE_HEADS);
    layout.context_heads = layer(&layout, context, 0, CONTEXT_HEADS);
    layout.node_heads.bias = take(&layout, NODE_HEADS);
    layout.context_heads.bias = take(&layout, CONTEXT_HEADS);
    return layout;
}
