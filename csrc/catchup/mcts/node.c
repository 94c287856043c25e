#include "catchup/mcts/node.h"

#include <math.h>
#include <string.h>

#include "catchup/mcts/evaluator.h"

static const float UNTRIED_WEIGHT = 0.01f; /* of the guess for an untried move, in visits */

enum { VISITS_A_REPEAT = 32, MAX_REPEATS = 15, SIMULATIONS_BETWEEN_RECOUNTS = 256 };

static const float CLOSED = -1e30f;
static const float HEAVIEST = 1 << 22; /* well below where a float stops counting in ones */

/* Whoever holds a cell gains about the same from it, so the parent's RAVE is a first guess. */
static void inherit_rave(Node *restrict node, const Node *restrict parent, float weight) {
    float parent_mean = (parent->won + 1) / (parent->weight + 2);
    float shift = node->state.placed ? 0 : 1 - 2 * parent_mean;
    for (int move = 0; move < SLOTS; move++) {
        float guess = parent->rave_wins[move] / parent->rave_visits[move] + shift;
        node->rave_wins[move] = weight * guess;
    }
}

void node_init(Node *node, const Board *board, const float priors[SLOTS], float evaluation) {
    Bits open = empty_cells(board, &node->state) | (node->state.placed ? bit(END_TURN) : 0);
    node->open = open;
    node->simulations = 0;
    node->proof = PROOF_UNKNOWN;
    node->winning_move = NO_MOVE;
    node->awaits_sharing = false;
    node->repeats = 0;
    node->weight = node->won = 0;
    node->evaluation = evaluation;
    node->in_flight = 0;
    for (int move = 0; move < SLOTS; move++) {
        node->visits[move] = node->wins[move] = node->pending[move] = 0;
        node->prior[move] = CLOSED;
    }
    while (open) {
        int move = take_lowest(&open);
        node->prior[move] = priors[move];
    }
}

void node_start_rave(Node *node, const SearchParams *restrict params, const float priors[SLOTS],
                     const Node *parent) {
    for (int move = 0; move < SLOTS; move++) {
        node->rave_visits[move] = params->rave_guess_weight;
        node->rave_wins[move] = params->rave_guess_weight / 2;
    }
    if (parent)
        inherit_rave(node, parent, params->rave_guess_weight);
    float moves = (float)count(node->open);
    for (int move = 0; move < SLOTS; move++)
        node->rave_wins[move] += priors[move] * moves - 1;
    /* RAVE never sees the end of a turn, so its own visits must soon outweigh this guess. */
    node->rave_visits[END_TURN] = 2;
    node->rave_wins[END_TURN] = 2 * params->end_turn_guess;
}

static inline int32_t higher_ranked(int32_t best, float selection_score, int move) {
    int32_t ranked = ranked_move(selection_score, move);
    return ranked > best ? ranked : best;
}

static int best_by_rave(const Node *node, const SearchParams *params) {
    float exploration = params->rave_exploration * sqrtf(node->weight + 1);
    int32_t best = INT32_MIN;
    for (int move = 0; move < SLOTS; move++) {
        float trust = 1 + node->rave_visits[move] * (1 / params->rave_equivalence);
        float mean = (node->rave_wins[move] + trust * node->wins[move]) /
                     (node->rave_visits[move] + trust * node->visits[move]);
        float selection_score =
            2 + mean + exploration * node->prior[move] / (1 + node->visits[move]);
        best = higher_ranked(best, selection_score, move);
    }
    return best & (SLOTS - 1);
}

/* One more visit hardly changes a move that has many, so such a move is chosen several times in a
 * row, and only the last of those feeds RAVE. That spares the top of the tree most of its work. */
int node_select_by_rave(Node *node, const SearchParams *params) {
    if (node->repeats) {
        node->repeats--;
    } else {
        node->choice = (uint8_t)best_by_rave(node, params);
        int repeats = (int)node->visits[node->choice] / VISITS_A_REPEAT;
        node->repeats = (uint8_t)(repeats < MAX_REPEATS ? repeats : MAX_REPEATS);
    }
    return node->choice;
}

static void scale_statistics(Node *node, float factor) {
    node->weight *= factor;
    node->won *= factor;
    for (int move = 0; move < SLOTS; move++) {
        node->visits[move] *= factor;
        node->wins[move] *= factor;
    }
}

static void update_rave(Node *node, float result, Bits stones) {
    enum { LANES = VECTOR_BYTES / sizeof(float) };
    typedef float Floats __attribute__((vector_size(VECTOR_BYTES), may_alias));
    typedef int32_t Masks __attribute__((vector_size(VECTOR_BYTES), may_alias));
    static const _Alignas(32) int32_t LANE_BIT[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    Masks lane_bit = *(const Masks *)LANE_BIT;
    Masks one = (Masks)(1.0f + (Floats){0}), gain = (Masks)(result + (Floats){0});
    for (int first = 0; first < SLOTS; first += 32) {
        Masks part = (int32_t)(stones >> first) + (Masks){0};
        for (int cell = first; cell < first + 32; cell += LANES, part >>= LANES) {
            Masks held = (part & lane_bit) == lane_bit;
            *(Floats *)&node->rave_visits[cell] += (Floats)(held & one);
            *(Floats *)&node->rave_wins[cell] += (Floats)(held & gain);
        }
    }
}

void node_count_playout(Node *node, int move, float result, Bits stones) {
    if (!node->repeats)
        update_rave(node, result, stones);
    node->visits[move] += 1;
    node->wins[move] += result;
    node->simulations++;
    node->won += result;
    if ((node->weight += 1) > HEAVIEST) {
        scale_statistics(node, 0.5f);
        for (int cell = 0; cell < SLOTS; cell++)
            if (node->rave_visits[cell] > HEAVIEST / 2) {
                node->rave_visits[cell] *= 0.5f;
                node->rave_wins[cell] *= 0.5f;
            }
    }
}

int node_select_by_prior(Node *node, const SearchParams *params, bool broadly) {
    float exploration = (broadly ? params->broad_exploration : params->exploration) *
                        sqrtf(node->weight + node->in_flight + 1);
    float extra_prior = broadly ? params->broad_prior : 0;
    float untried = UNTRIED_WEIGHT * (node_value(node) - params->fpu_reduction);
    int32_t best = INT32_MIN;
    for (int move = 0; move < SLOTS; move++) {
        float visits = node->visits[move] + node->pending[move];
        float mean = (node->wins[move] + untried) / (visits + UNTRIED_WEIGHT);
        float prior = node->prior[move] + extra_prior;
        best = higher_ranked(best, 2 + mean + exploration * prior / (1 + visits), move);
    }
    best &= SLOTS - 1;
    node->pending[best] += 1;
    node->in_flight++;
    return best;
}

void node_count_value(Node *node, int move, float value) {
    node->pending[move] -= 1;
    node->in_flight--;
    node->simulations++;
    node->visits[move] += 1;
    float wins = node->visits[move] * value;
    node->won += wins - node->wins[move];
    node->wins[move] = wins;
    if ((node->weight += 1) > HEAVIEST)
        scale_statistics(node, 0.5f);
    if (node->simulations % SIMULATIONS_BETWEEN_RECOUNTS == 0) { /* rounding errors pile up */
        node->won = 0;
        for (int other = 0; other < SLOTS; other++)
            node->won += node->wins[other];
    }
}

void node_prove_move(Node *node, int move, Proof proof) {
    if (proof == PROOF_WIN) {
        node->proof = PROOF_WIN;
        node->winning_move = (uint8_t)move;
    } else {
        node->prior[move] = CLOSED;
        node->repeats = 0;
        if (!(node->open &= ~bit(move)))
            node->proof = PROOF_LOSS;
    }
}

void nodes_pool(Node *const nodes[], int count) {
    Node *mean = nodes[0];
    Bits open = mean->open;
    for (int i = 1; i < count; i++) {
        const Node *other = nodes[i];
        open &= other->open;
        mean->weight += other->weight;
        mean->won += other->won;
        for (int move = 0; move < SLOTS; move++) {
            mean->visits[move] += other->visits[move];
            mean->wins[move] += other->wins[move];
            mean->rave_visits[move] += other->rave_visits[move];
            mean->rave_wins[move] += other->rave_wins[move];
        }
    }
    float share = 1 / (float)count;
    scale_statistics(mean, share);
    for (int move = 0; move < SLOTS; move++) {
        mean->rave_visits[move] *= share;
        mean->rave_wins[move] *= share;
    }
    for (int i = 0; i < count; i++) {
        Node *node = nodes[i];
        for (Bits refuted = node->open ^ open; refuted;)
            node_prove_move(node, take_lowest(&refuted), PROOF_LOSS);
        if (node != mean) {
            node->weight = mean->weight;
            node->won = mean->won;
            memcpy(node->visits, mean->visits, sizeof node->visits);
            memcpy(node->wins, mean->wins, sizeof node->wins);
            memcpy(node->rave_visits, mean->rave_visits, sizeof node->rave_visits);
            memcpy(node->rave_wins, mean->rave_wins, sizeof node->rave_wins);
        }
    }
}
