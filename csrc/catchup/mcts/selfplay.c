#include "catchup/mcts/selfplay.h"

#include <math.h>

#include "catchup/mcts/policy_target.h"
#include "catchup/mcts/readout.h"
#include "catchup/nn/odds.h"

enum {
    MAX_RANDOM_STONES = 8,
    EXACT_MAX_EMPTIES = 24,
    NODES_FOR_A_LABEL = 8000,
    DECIDED_EFFORT_DIVISOR = 5
};

static const float TD_LAMBDA = 0.88f;    /* the weight of the next state's value in a target */
static const double SAMPLED_SHARE = 0.3; /* of the board, while moves are drawn by their visits */
static const double WEAK_GAMES = 0.3;    /* the share that begins with weak play */
static const double WEAK_SHARE = 0.6;    /* of the board that weak play fills, at most */
static const float DECIDED = 0.47f;      /* a value's distance from even */
static const float LEAST_ERROR = 0.005f; /* so that a tiny miss is no surprise */
static const double DECIDED_KEPT = 0.2;  /* the share of such states that become samples */

/* A state of the game, and what labelling it needs. */
typedef struct {
    State state;
    bool explored; /* whether the move played was not the search's best */
    float regret;  /* how much worse the search thought it */
    bool kept;
} Ply;

static int sample_move(const float weights[SLOTS], Random *random) {
    double total = 0;
    int drawn = 0;
    for (int move = 0; move < SLOTS; move++)
        if (weights[move] > 0 && random_fraction(random) * (total += weights[move]) < weights[move])
            drawn = move;
    return drawn;
}

/* Draws from the priors raised to `sharpness`, with no search. At 0, any stone is as likely. */
static int sample_from_priors(Tree *tree, const State *state, float sharpness) {
    float weights[SLOTS] = {0};
    if (tree->net && sharpness > 0) {
        Evaluation evaluation;
        net_evaluate(tree->net, state, sharpness, &evaluation);
        for (int32_t *move = evaluation.ranked; move < evaluation.ranked + evaluation.moves; move++)
            weights[move_of_ranked(*move)] = score_of_ranked(*move);
    } else {
        for (Bits moves = legal_moves(tree->board, state); moves;)
            weights[take_lowest(&moves)] = 1;
    }
    return sample_move(weights, &tree->random);
}

/* Games start in many ways, some lopsided or badly played, as people's do. */
static State random_opening(Tree *tree) {
    const Board *board = tree->board;
    State state = state_at_turn_start(board, 0, 0, 1);
    uint32_t most = board->cells / 4 < MAX_RANDOM_STONES ? board->cells / 4 : MAX_RANDOM_STONES;
    float sharpness = 0;
    if (random_fraction(&tree->random) < WEAK_GAMES) {
        most = (uint32_t)(WEAK_SHARE * board->cells);
        sharpness = (float)random_fraction(&tree->random);
    }
    for (uint32_t stones = random_below(&tree->random, most + 1); stones; stones--) {
        bool stops = state.placed && !random_below(&tree->random, 16);
        state = play(board, state, stops ? END_TURN : sample_from_priors(tree, &state, sharpness));
    }
    return state;
}

static Budget *start_node_budget(Budget *budget, SearchControl *control, uint64_t nodes) {
    budget_start(budget, control, INFINITY, nodes);
    return budget;
}

static Node *root_node(Tree *tree, const State *state) {
    node_table_make_room(&tree->table);
    return tree_node(tree, state);
}

static Node *search_to_visits(Tree *tree, const State *state, uint64_t wanted) {
    uint64_t done = root_node(tree, state)->simulations;
    SearchControl control = {0};
    Budget *budget = start_node_budget(&(Budget){0}, &control, done < wanted ? wanted - done : 1);
    tree_search(&(Walker){tree, NULL, budget}, *state);
    return tree_node(tree, state);
}

/* Searches the state, notes what was found, and returns the move to play. */
static int search_stone(Tree *tree, Ply *ply, SelfPlayEffort effort, Sample *sample) {
    const State *state = &ply->state;
    tree->table.anchor = *state;
    Node *root = root_node(tree, state);
    Tally known = read_tally(tree, 1, *state);
    bool decided = known.visits && fabs(known.wins / known.visits - 0.5) > DECIDED;
    ply->kept = !decided || random_fraction(&tree->random) < DECIDED_KEPT;
    bool full = ply->kept && random_fraction(&tree->random) < effort.full_share;
    float noise[SLOTS] = {0}, visits[SLOTS] = {0};
    if (full && tree->net && !root->proof)
        add_root_noise(tree, root, noise);
    uint64_t cheap = effort.cheap_simulations / (ply->kept ? 1 : DECIDED_EFFORT_DIVISOR);
    root = search_to_visits(tree, state, full ? effort.full_simulations : cheap);

    if (root->proof) {
        sample->exact = true;
        sample->value = root->proof == PROOF_WIN;
        if (root->winning_move != NO_MOVE) {
            visits[root->winning_move] = 1;
            write_policy_target(tree, state, visits, sample->policy);
            sample->policy_weight = 0.5f; /* other turns may win too */
        }
        if (!tree->net)
            return root->winning_move != NO_MOVE ? root->winning_move
                                                 : sample_from_priors(tree, state, 0);
        /* The rest is played for its margin, which proofs know nothing of. */
        int winning_move = root->winning_move;
        tree_reset(tree, tree->random);
        tree->proofless = true;
        return winning_move != NO_MOVE
                   ? winning_move
                   : visits_without_noise(tree, search_to_visits(tree, state, cheap),
                                          (float[SLOTS]){0}, visits);
    }
    int best = visits_without_noise(tree, root, noise, visits);
    Tally tallies[SLOTS];
    tally_moves(tree, root, tallies);
    sample->value =
        tallies[best].visits ? (float)(tallies[best].wins / tallies[best].visits) : 0.5f;
    sample->policy_weight = fminf((float)root->simulations / (float)effort.full_simulations, 1);
    write_policy_target(tree, state, visits, sample->policy);
    bool early = count(state->mine | state->theirs) < SAMPLED_SHARE * tree->board->cells;
    int move = early ? sample_move(visits, &tree->random) : best;
    ply->explored = move != best;
    /* What the move played gives away is put back when the value is passed through it. */
    ply->regret =
        ply->explored ? sample->value - (float)(tallies[move].wins / tallies[move].visits) : 0;
    return move;
}

/* Sets the samples' targets, working back from the `end` so that each proof helps the next. */
static void label_samples(Prover *prover, const Ply plies[], Sample samples[], int length,
                          State end) {
    const Board *board = prover->endgame->board;
    Bits largest[2] = {largest_group(board, end.mine), largest_group(board, end.theirs)};
    bool end_won = outranks(board, end.mine, end.theirs), provable = true;
    float later = end_won;
    for (int i = length - 1, side = 0; i >= 0; i--) {
        const State *state = &plies[i].state;
        Sample *sample = &samples[i];
        if (i == length - 1 || !plies[i + 1].state.placed) {
            side = !side;
            later = 1 - later;
        }
        if (provable && !sample->exact && !state->placed &&
            count(empty_cells(board, state)) <= EXACT_MAX_EMPTIES) {
            SearchControl control = {0};
            Effort effort = {.budget = start_node_budget(&(Budget){0}, &control, UINT64_MAX),
                             .nodes = NODES_FOR_A_LABEL};
            Proof proof = prover_decide(prover, *state, effort);
            sample->exact = proof != PROOF_UNKNOWN;
            provable = sample->exact;
            sample->value = proof ? proof == PROOF_WIN : sample->value;
        }
        if (!sample->exact) {
            float weight = plies[i].explored ? TD_LAMBDA / 2 : TD_LAMBDA;
            float value = sample->value + weight * (later + plies[i].regret - sample->value);
            sample->value = fminf(fmaxf(value, 0), 1);
        }
        later = sample->value;
        sample->won = end_won != side;
        store_cells(sample->final_largest[0], largest[side]);
        store_cells(sample->final_largest[1], largest[!side]);
    }
}

/* An optimistic policy: the priors learn most from states that turned out better than the model
 * thought, so the search looks first at the moves that could change its mind. About 1 on average.
 */
static float optimistic_policy_weight(const Net *net, const State *state, float value) {
    Evaluation evaluation;
    net_evaluate(net, state, 1, &evaluation);
    float surprise = (value - evaluation.value) / (evaluation.error + LEAST_ERROR);
    return 0.45f + 3 * sigmoid(2.4f * surprise - 3);
}

int self_play(Tree *tree, Prover *prover, SelfPlayEffort effort, Sample samples[MAX_SAMPLES]) {
    const Board *board = tree->board;
    Ply plies[MAX_SAMPLES];
    State state = random_opening(tree);
    int length = 0, kept = 0;
    for (; empty_cells(board, &state); length++) {
        plies[length] = (Ply){.state = state};
        samples[length] = sample_of(board, &state);
        state = play(board, state, search_stone(tree, &plies[length], effort, &samples[length]));
    }
    tree->proofless = false;
    tree_reset(tree, tree->random);
    label_samples(prover, plies, samples, length, state);
    for (int i = 0; i < length; i++) {
        if (!plies[i].kept)
            continue;
        if (tree->net && !tree->net->is_format1)
            samples[i].policy_weight *=
                optimistic_policy_weight(tree->net, &plies[i].state, samples[i].value);
        samples[kept++] = samples[i];
    }
    return kept;
}
