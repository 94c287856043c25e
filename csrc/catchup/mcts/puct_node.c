#include "catchup/mcts/puct_node.h"

#include <math.h>

#include "catchup/rules/ranked_move.h"

static const float UNTRIED_WEIGHT = 0.001f;   /* of the guess for an untried move, in visits */
static const float SCORE_OFFSET = 8;          /* keeps every open move's selection score positive */
static const float DECIDED_DEVIATION = 0.28f; /* that of a value of 2% or 98% */
static const float NO_VISITS[EDGES];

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
    prefetch_node(child);
    if (!is_published(&child->base))
        return NULL;
    const State *from = &page->base.state, *to = &child->base.state;
    Bits mover = from->mine | (bit(page->move[edge]) & ~bit(END_TURN));
    bool same_stones = (to->placed ? to->mine : to->theirs) == mover &&
                       (to->placed ? to->theirs : to->mine) == from->theirs;
    bool same = same_stones && turn_phase(to) == link >> NODE_INDEX_BITS && !child->base.page;
    return same ? child : NULL;
}

/* The standard deviation of the result, from 1 in an even game to 0 in a decided one. */
static float result_stdev(const PuctNode *node) {
    return 2 * sqrtf(fabsf(node->mean.value * (1 - node->mean.value)));
}

/* The factor on exploration and FPU. It shrinks as the game gets decided and values differ less. */
static float variance_scale(const PuctNode *node, const SearchParams *params) {
    return 1 + params->variance_scaling * (result_stdev(node) - 1);
}

/* What a point of margin is worth, in wins. It rises once the game is as good as decided. */
static float margin_weight(const PuctNode *node, const SearchParams *params) {
    float decided = 1 - result_stdev(node) * (1 / DECIDED_DEVIATION);
    return params->margin_weight + (decided > 0 ? decided * params->decided_margin_weight : 0);
}

float exploration_weight(const PuctNode *node, const SearchParams *params, bool broadly) {
    float root = sqrtf(node->weight + (float)(1 + node->walkers));
    float weight = params->exploration * (1 + params->exploration_growth * sqrtf(root));
    weight *= node->base.state.placed ? params->mid_turn_exploration : 1;
    return weight * root * (broadly ? params->broad_exploration : variance_scale(node, params));
}

int select_edge(const PuctNode *node, PuctNode *const pages[], const SearchParams *params,
                bool broadly) {
    float exploration = exploration_weight(node, params, broadly);
    float extra_prior = broadly ? params->broad_prior : 0, by_margin = margin_weight(node, params);
    float reduction = params->fpu_reduction + params->fpu_by_tried * sqrtf(node->tried);
    float untried = UNTRIED_WEIGHT * (node->mean.value + by_margin * node->mean.margin -
                                      reduction * variance_scale(node, params));
    bool has_pending = node->walkers; /* each other thread below a move counts as a loss there */
    int32_t best = INT32_MIN;
    for (int index = 0; index < node->pages; index++) {
        const PuctNode *page = pages[index];
        float pending[EDGES];
        for (int edge = 0; has_pending && edge < EDGES; edge++)
            pending[edge] = page->pending[edge];
        const float *extra = has_pending ? pending : NO_VISITS;
#pragma GCC unroll 1
        for (int edge = 0; edge < EDGES; edge++) {
            float visits = page->visits[edge] + extra[edge];
            float utility = page->value[edge] + by_margin * page->margin[edge];
            float mean = (page->visits[edge] * utility + untried) / (visits + UNTRIED_WEIGHT);
            float bonus = exploration * (page->prior[edge] + extra_prior) / (1 + visits);
            int32_t ranked = ranked_move(SCORE_OFFSET + mean + bonus, index * EDGES + edge);
            best = ranked > best ? ranked : best;
        }
    }
    return move_of_ranked(best);
}

/* Adds an edge to the node's sums, or removes it if `sign` is -1. The most visited edges weigh more
 * than their share, since a plain mean would count moves that were only tried and found bad. */
static void add_edge_to_sums(PuctNode *node, const PuctNode *page, int edge, float sign,
                             const SearchParams *params) {
    float visits = page->prior[edge] == CLOSED_PRIOR ? 0 : page->visits[edge];
    float weight = sign * visits * (1 + params->concentration * sqrtf(visits));
    node->sums.weight += weight;
    node->sums.value += weight * page->value[edge];
    node->sums.margin += weight * page->margin[edge];
}

static void set_mean_from_sums(PuctNode *node) {
    float share = 1 / node->sums.weight;
    node->mean = (Outlook){node->sums.value * share, node->sums.margin * share};
}

void update_edge(PuctNode *node, PuctNode *page, int edge, float visits, Outlook outlook,
                 const SearchParams *params) {
    add_edge_to_sums(node, page, edge, -1, params);
    page->visits[edge] += visits;
    page->value[edge] = outlook.value;
    page->margin[edge] = outlook.margin;
    add_edge_to_sums(node, page, edge, 1, params);
    set_mean_from_sums(node);
}

void recompute_mean(const NodeTable *table, PuctNode *node, const SearchParams *params) {
    PuctNode *pages[MAX_PAGES];
    node->sums.weight = node->own_weight;
    node->sums.value = node->own_weight * node->evaluation.value;
    node->sums.margin = node->own_weight * node->evaluation.margin;
    for (int count = node->base.simulations ? pages_of(table, node, pages) : 0; count--;)
        for (int edge = 0; edge < EDGES; edge++)
            add_edge_to_sums(node, pages[count], edge, 1, params);
    set_mean_from_sums(node);
}
