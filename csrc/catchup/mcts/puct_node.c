#include "catchup/mcts/puct_node.h"

#include <math.h>

#include "catchup/rules/ranked_move.h"

static const float UNTRIED_WEIGHT = 0.001f; /* of the guess for an untried move, in visits */
static const float ABOVE_ZERO = 8;          /* keeps every open move's selection score positive */

/* A link is a node's index and its `turn_phase`. With the stones, that tells its state for sure. */
void link_child(const NodeTable *table, PuctNode *page, int edge, const PuctNode *child) {
    uint32_t index = (uint32_t)(child - (const PuctNode *)table->nodes);
    page->link[edge] = index | turn_phase(&child->base.state) << NODE_INDEX_BITS;
}

PuctNode *linked_child(const NodeTable *table, const PuctNode *page, int edge) {
    uint32_t link = page->link[edge];
    if (!link)
        return NULL;
    PuctNode *child = (PuctNode *)table->nodes + (link & ((1u << NODE_INDEX_BITS) - 1));
    const State *from = &page->base.state, *to = &child->base.state;
    Bits mover = from->mine | (bit(page->move[edge]) & ~bit(END_TURN));
    bool same_stones = (to->placed ? to->mine : to->theirs) == mover &&
                       (to->placed ? to->theirs : to->mine) == from->theirs;
    bool same = same_stones && turn_phase(to) == link >> NODE_INDEX_BITS && !child->base.page;
    return same ? child : NULL;
}

/* Values differ less where the game is nearly decided, so less is needed to outweigh them. */
static float spread_of(const PuctNode *node, const SearchParams *params) {
    float value = node->mean.value, deviation = 2 * sqrtf(fabsf(value * (1 - value)));
    return 1 + params->variance_scaling * (deviation - 1);
}

float exploration_weight(const PuctNode *node, const SearchParams *params, bool broadly) {
    float root = sqrtf(node->weight + node->base.pins);
    float weight = params->exploration * (1 + params->exploration_growth * sqrtf(root));
    weight *= node->base.state.placed ? params->mid_turn_exploration : 1;
    return weight * root * (broadly ? params->broad_exploration : spread_of(node, params));
}

int32_t select_edge(const PuctNode *node, PuctNode *const pages[], const SearchParams *params,
                    bool broadly) {
    float exploration = exploration_weight(node, params, broadly);
    float extra_prior = broadly ? params->broad_prior : 0, by_margin = params->margin_weight;
    float reduction = params->fpu_reduction + params->fpu_by_tried * sqrtf(node->tried);
    float untried = UNTRIED_WEIGHT * (node->mean.value + by_margin * node->mean.margin -
                                      reduction * spread_of(node, params));
    int32_t best = INT32_MIN;
    for (int index = 0; index < node->pages; index++) {
        const PuctNode *page = pages[index];
        float pending[EDGES] = {0};
        if (node->base.pins > 1) /* other simulations are under way, and count as losses */
            for (int edge = 0; edge < EDGES; edge++)
                pending[edge] = page->pending[edge];
#pragma GCC unroll 1
        for (int edge = 0; edge < EDGES; edge++) {
            float visits = page->visits[edge] + pending[edge];
            float utility = page->value[edge] + by_margin * page->margin[edge];
            float mean = (page->visits[edge] * utility + untried) / (visits + UNTRIED_WEIGHT);
            float bonus = exploration * (page->prior[edge] + extra_prior) / (1 + visits);
            int32_t ranked = ranked_move(ABOVE_ZERO + mean + bonus, index * EDGES + edge);
            best = ranked > best ? ranked : best;
        }
    }
    return best;
}

/* Another order of a turn's stones may have learned more about where these moves lead. */
static void refresh_values(const NodeTable *table, PuctNode *page) {
    for (int edge = 0; edge < EDGES && page->visits[edge] > 0; edge++) {
        const PuctNode *child = linked_child(table, page, edge);
        if (child) {
            Outlook outlook = node_outlook(child);
            outlook = child->base.state.placed ? outlook : reversed(outlook);
            page->value[edge] = outlook.value;
            page->margin[edge] = outlook.margin;
        }
    }
}

/* In a fixed order, so that every build rounds alike. */
static inline float sum_of(const float lanes[EDGES]) {
    typedef float Four __attribute__((vector_size(16), aligned(4), may_alias));
    const Four *part = (const Four *)lanes;
    Four sum = (part[0] + part[1]) + (part[2] + part[3]);
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

/* A plain mean would count moves that were tried only to be found wanting. So a move weighs less
 * the surer it is to be below the mean, and the most visited ones weigh more than their share. */
void update_mean(const NodeTable *table, PuctNode *node, const SearchParams *params) {
    PuctNode *pages[MAX_PAGES];
    int count = pages_of(table, node, pages);
    float total = node->own_weight, mean = node->mean.value;
    float value = total * node->evaluation.value, margin = total * node->evaluation.margin;
    float pruning = params->noise_pruning, concentration = params->concentration;
    for (int index = 0; index < count; index++) {
        PuctNode *page = pages[index];
        if (params->fresh_values > 0.5f && node->base.state.placed)
            refresh_values(table, page);
        float weights[EDGES], values[EDGES], margins[EDGES];
#pragma GCC unroll 1
        for (int edge = 0; edge < EDGES; edge++) {
            float visits = page->visits[edge], root = sqrtf(visits), gap = mean - page->value[edge];
            float doubt = 1 + pruning * root * (gap + fabsf(gap));
            float weight = visits * (1 + concentration * root) / doubt;
            weights[edge] = weight * (float)(page->prior[edge] != CLOSED);
            values[edge] = weights[edge] * page->value[edge];
            margins[edge] = weights[edge] * page->margin[edge];
        }
        total += sum_of(weights);
        value += sum_of(values);
        margin += sum_of(margins);
    }
    node->mean = (Outlook){value / total, margin / total};
}
