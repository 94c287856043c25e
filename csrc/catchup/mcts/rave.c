#include "catchup/mcts/rave.h"

#include <math.h>

enum {
    VISITS_PER_REPEAT = 32,
    MAX_REPEATS = 15,
    VISITS_TO_EXPAND = 14,
    SIMULATIONS_TO_BE_BUSY = 64
};

/* The way down from the root. */
typedef struct {
    int length;
    uint8_t move[LONGEST_PATH];
    uint8_t mover[LONGEST_PATH + 1]; /* of each node, and then of the leaf */
    Node *node[LONGEST_PATH];
} Path;

/* Whoever holds a cell gains about the same from it, so the parent's RAVE is a first guess. */
static void inherit_rave(RaveNode *restrict node, const RaveNode *restrict parent, float weight) {
    float parent_mean = (parent->won + 1) / (parent->weight + 2);
    float shift = node->base.state.placed ? 0 : 1 - 2 * parent_mean;
    for (int move = 0; move < SLOTS; move++) {
        float guess = parent->rave_wins[move] / parent->rave_visits[move] + shift;
        node->rave_wins[move] = weight * guess;
    }
}

static void init_rave(RaveNode *node, const SearchParams *restrict params,
                      const float priors[SLOTS], const RaveNode *parent) {
    for (int move = 0; move < SLOTS; move++) {
        node->rave_visits[move] = params->rave_guess_weight;
        node->rave_wins[move] = params->rave_guess_weight / 2;
    }
    if (parent)
        inherit_rave(node, parent, params->rave_guess_weight);
    float moves = (float)count(node->base.open);
    for (int move = 0; move < SLOTS; move++)
        node->rave_wins[move] += priors[move] * moves - 1;
    /* RAVE never sees the end of a turn, so its own visits must soon outweigh this guess. */
    node->rave_visits[END_TURN] = 2;
    node->rave_wins[END_TURN] = 2 * params->end_turn_guess;
}

static inline int32_t max_ranked_move(int32_t best, float selection_score, int move) {
    int32_t ranked = ranked_move(selection_score, move);
    return ranked > best ? ranked : best;
}

static int best_by_rave(const RaveNode *node, const SearchParams *params) {
    float exploration = params->rave_exploration * sqrtf(node->weight + 1);
    int32_t best = INT32_MIN;
    for (int move = 0; move < SLOTS; move++) {
        float trust = 1 + node->rave_visits[move] * (1 / params->rave_equivalence);
        float mean = (node->rave_wins[move] + trust * node->wins[move]) /
                     (node->rave_visits[move] + trust * node->visits[move]);
        float selection_score =
            2 + mean + exploration * node->prior[move] / (1 + node->visits[move]);
        best = max_ranked_move(best, selection_score, move);
    }
    return move_of_ranked(best);
}

/* One more visit hardly changes a move that has many, so such a move is chosen several times in a
 * row, and only the last of those feeds RAVE. That spares the top of the tree most of its work. */
static int select_move(RaveNode *node, const SearchParams *params) {
    if (node->repeats) {
        node->repeats--;
    } else {
        node->choice = (uint8_t)best_by_rave(node, params);
        int repeats = (int)node->visits[node->choice] / VISITS_PER_REPEAT;
        node->repeats = (uint8_t)(repeats < MAX_REPEATS ? repeats : MAX_REPEATS);
    }
    return node->choice;
}

static void scale_statistics(RaveNode *node, float factor) {
    node->weight *= factor;
    node->won *= factor;
    for (int move = 0; move < SLOTS; move++) {
        node->visits[move] *= factor;
        node->wins[move] *= factor;
    }
}

static void update_rave(RaveNode *node, float result, Bits stones) {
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

static void record_playout(RaveNode *node, int move, float result, Bits stones) {
    if (!node->repeats)
        update_rave(node, result, stones);
    node->visits[move] += 1;
    node->wins[move] += result;
    node->base.simulations++;
    node->won += result;
    if ((node->weight += 1) > HALVE_VISITS_AT) {
        scale_statistics(node, 0.5f);
        for (int cell = 0; cell < SLOTS; cell++)
            if (node->rave_visits[cell] > HALVE_VISITS_AT / 2) {
                node->rave_visits[cell] *= 0.5f;
                node->rave_wins[cell] *= 0.5f;
            }
    }
}

static void prove_move(RaveNode *node, int move, Proof proof) {
    node_prove_move(&node->base, move, proof);
    if (proof == PROOF_LOSS) {
        node->prior[move] = CLOSED_PRIOR;
        node->repeats = 0;
    }
}

static void average_nodes(RaveNode *const nodes[], int count) {
    RaveNode *mean = nodes[0];
    Bits open = mean->base.open;
    for (int i = 1; i < count; i++) {
        const RaveNode *other = nodes[i];
        open &= other->base.open;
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
        RaveNode *node = nodes[i];
        for (Bits refuted = node->base.open ^ open; refuted;)
            prove_move(node, take_lowest(&refuted), PROOF_LOSS);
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

static RaveNode *expand(Tree *tree, const State *state, const Path *path) {
    float priors[SLOTS];
    tree->playouts->rate_moves(tree->playouts, state, priors);
    RaveNode *node =
        (RaveNode *)node_table_publish(&tree->table, node_table_allocate(&tree->table, state, 0));
    node->base.open = legal_moves(tree->board, state);
    node->awaits_sharing = false;
    node->repeats = 0;
    node->weight = node->won = 0;
    for (int move = 0; move < SLOTS; move++) {
        node->visits[move] = node->wins[move] = 0;
        node->prior[move] = CLOSED_PRIOR;
    }
    for (Bits open = node->base.open; open;) {
        int move = take_lowest(&open);
        node->prior[move] = priors[move];
    }
    init_rave(node, &tree->params, priors,
              path->length ? (RaveNode *)path->node[path->length - 1] : NULL);
    return node;
}

Node *rave_add_root(Tree *tree, const State *state) {
    return &expand(tree, state, &(Path){.length = 0})->base;
}

/* Walks down to a leaf, leaves its position in `position`, and returns what is proven there. */
static Proof descend(const Walker *walker, RaveNode *node, LabelledState *position, Path *path) {
    Tree *tree = walker->tree;
    const Board *board = tree->board;
    path->length = path->mover[0] = 0;
    for (bool in_first_turn = true;;) {
        int move = select_move(node, &tree->params);
        path->node[path->length] = &node->base;
        path->move[path->length] = (uint8_t)move;
        play_labelled(board, position, move);
        path->mover[++path->length] = (uint8_t)position->mover;
        const State *state = &position->state;
        if (!empty_cells(board, state))
            return outranks(board, state->mine, state->theirs) ? PROOF_WIN : PROOF_LOSS;

        /* Every simulation finishes the first turn in the tree, to count for a whole turn. */
        in_first_turn &= state->placed;
        if (!in_first_turn && node->visits[move] < VISITS_TO_EXPAND)
            return PROOF_UNKNOWN;
        node = (RaveNode *)node_table_find(&tree->table, state, 0);
        if (!node && !in_first_turn && !node_table_has_room(&tree->table))
            return PROOF_UNKNOWN;
        if (!node)
            node = expand(tree, state, path);
        if (!state->placed)
            tree_try_to_prove(walker, &node->base);
        if (node->base.proof)
            return (Proof)node->base.proof;
    }
}

/* Carries a proof about the leaf as far up the path as it holds. */
static void back_up_proof(const Path *path, Proof proof) {
    for (int depth = path->length - 1; depth >= 0 && proof; depth--) {
        Node *node = path->node[depth];
        bool same_mover = path->mover[depth] == path->mover[depth + 1];
        prove_move((RaveNode *)node, path->move[depth], same_mover ? proof : -proof);
        proof = (Proof)node->proof;
    }
}

static Outcome proven_outcome(const LabelledState *position, Proof proof) {
    Outcome outcome = {.value = (float)((proof == PROOF_WIN) != position->mover)};
    outcome.stones[position->mover] = position->state.mine;
    outcome.stones[!position->mover] = position->state.theirs;
    return outcome;
}

static void simulate(const Walker *walker, Node *root, const LabelledState *start) {
    Tree *tree = walker->tree;
    LabelledState position = *start;
    Path path;
    Proof proof = descend(walker, (RaveNode *)root, &position, &path);
    back_up_proof(&path, proof);
    Outcome leaf = proof ? proven_outcome(&position, proof)
                         : tree->playouts->play_out(tree->playouts, &position, &tree->random);
    float result[2] = {leaf.value, 1 - leaf.value};
    for (int depth = 0; depth < path.length; depth++) {
        RaveNode *node = (RaveNode *)path.node[depth];
        int mover = path.mover[depth];
        record_playout(node, path.move[depth], result[mover], leaf.stones[mover]);
        if (node->base.simulations % SIMULATIONS_TO_BE_BUSY == 0 && !node->awaits_sharing &&
            tree->busy_count < MAX_BUSY_NODES) {
            node->awaits_sharing = true;
            tree->busy[tree->busy_count++] = &node->base;
        }
    }
}

uint32_t rave_simulate(const Walker *walker, Node *root, uint32_t simulations) {
    LabelledState start = labelled_state_of(walker->tree->board, root->state);
    uint32_t done = 0;
    for (; done < simulations && !root->proof && node_table_has_room(&walker->tree->table); done++)
        simulate(walker, root, &start);
    return done;
}

/* Turns a number of `visits` into simulations. */
static double simulations_per_visit(const RaveNode *node) {
    return node->weight > 0 ? (double)node->base.simulations / node->weight : 0;
}

Tally rave_tally(const Node *base) {
    const RaveNode *node = (const RaveNode *)base;
    return (Tally){(double)base->simulations, simulations_per_visit(node) * node->won, 0,
                   (Proof)base->proof};
}

void rave_tally_moves(const Board *board, const Node *base, Tally tallies[SLOTS]) {
    const RaveNode *node = (const RaveNode *)base;
    double scale = simulations_per_visit(node);
    for (Bits moves = legal_moves(board, &base->state); moves;) {
        int move = take_lowest(&moves);
        tallies[move] = (Tally){scale * node->visits[move], scale * node->wins[move], 0,
                                move_proof(base, move)};
    }
}

void trees_pool(Tree trees[], int count) {
    for (Tree *tree = trees; tree < trees + count; tree++) {
        for (int i = 0; i < tree->busy_count; i++) {
            if (!((RaveNode *)tree->busy[i])->awaits_sharing)
                continue;
            RaveNode *twins[MAX_THREADS];
            int found = 0;
            for (int other = 0; other < count; other++)
                if ((twins[found] = (RaveNode *)node_table_find(&trees[other].table,
                                                                &tree->busy[i]->state, 0)))
                    twins[found++]->awaits_sharing = false;
            if (found)
                average_nodes(twins, found);
        }
        tree->busy_count = 0;
    }
}
