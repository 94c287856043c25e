#include "catchup/mcts/selfplay.h"

#include <math.h>

enum { MAX_RANDOM_STONES = 8, EXACT_FROM = 19, NODES_FOR_A_LABEL = 4000 };

static const float NOISE_SHARE = 0.2f;
static const float LATER_WEIGHT = 0.88f; /* of what the next state turned out to be worth */
static const double SAMPLED_SHARE = 0.3; /* of the board, while moves are drawn by their visits */

static int random_cell(Random *random, Bits cells) {
    for (uint32_t skipped = random_below(random, (uint32_t)count(cells)); skipped; skipped--)
        cells &= cells - 1;
    return lowest(cells);
}

/* Lifts a few moves, so that the model can find out that it underrates them. */
static void add_noise(Node *root, Random *random) {
    float noise[SLOTS], total = 1e-9f;
    for (Bits moves = root->open; moves;)
        total += noise[take_lowest(&moves)] = (float)pow(random_fraction(random), 8);
    for (Bits moves = root->open; moves;) {
        int move = take_lowest(&moves);
        root->prior[move] += NOISE_SHARE * (noise[move] / total - root->prior[move]);
    }
}

static Budget *budget_of(Budget *budget, SearchControl *control, uint64_t nodes) {
    budget_start(budget, control, INFINITY, nodes);
    return budget;
}

static int most_visited(const Node *root, Bits moves) {
    int best = lowest(moves);
    while (moves) {
        int move = take_lowest(&moves);
        best = root->visits[move] + root->prior[move] > root->visits[best] + root->prior[best]
                   ? move
                   : best;
    }
    return best;
}

/* A move's first visit says nothing for it, so that is left out. */
static void note_policy(Sample *sample, const Node *root, int best) {
    for (Bits moves = root->open; moves;) {
        int move = take_lowest(&moves);
        float share = move == best ? 1 : fmaxf(root->visits[move] - 1, 0) / root->visits[best];
        sample->policy[move == END_TURN ? SAMPLE_END_TURN : move] =
            (uint8_t)(255 * fminf(share, 1));
    }
}

static int drawn_move(const Sample *sample, Random *random) {
    uint32_t total = 0;
    for (int move = 0; move < SAMPLE_MOVES; move++)
        total += sample->policy[move];
    int move = 0;
    for (uint32_t draw = random_below(random, total); draw >= sample->policy[move]; move++)
        draw -= sample->policy[move];
    return move == SAMPLE_END_TURN ? END_TURN : move;
}

static int likeliest_cell(const Tree *tree, const State *state) {
    float priors[SLOTS];
    tree->evaluator->evaluate(tree->evaluator, state, priors);
    Bits cells = empty_cells(tree->board, state);
    int best = lowest(cells);
    while (cells) {
        int cell = take_lowest(&cells);
        best = priors[cell] > priors[best] ? cell : best;
    }
    return best;
}

/* Searches `state`, notes what was found, and returns the move to play. */
static int search_stone(Tree *tree, const State *state, SelfPlayEffort effort, Sample *sample) {
    const Board *board = tree->board;
    bool full = random_fraction(&tree->random) < effort.full_share;
    uint64_t wanted = full ? effort.full_simulations : effort.cheap_simulations;
    tree->table.anchor = *state;
    Node *root = tree_node(tree, state);
    if (full)
        add_noise(root, &tree->random);
    if (!root->proof && !state->placed)
        root->proof = (int8_t)already_decided(board, state);
    if (!root->proof && root->simulations < wanted) {
        SearchControl control = {0};
        tree_search(tree, *state, 0, budget_of(&(Budget){0}, &control, wanted - root->simulations));
    }
    if (root->proof) {
        sample->exact = true;
        sample->value = root->proof == PROOF_WIN;
        return root->winning_move != NO_MOVE ? root->winning_move : likeliest_cell(tree, state);
    }
    int best = most_visited(root, root->open);
    sample->value =
        root->visits[best] > 0 ? root->wins[best] / root->visits[best] : root->evaluation;
    if (root->visits[best] < 1)
        return best;
    sample->policy_weight = fminf(root->weight / (float)effort.full_simulations, 1);
    note_policy(sample, root, best);
    bool early = count(state->mine | state->theirs) < SAMPLED_SHARE * board->cells;
    return early ? drawn_move(sample, &tree->random) : best;
}

static void note_cells(uint64_t words[2], Bits cells) {
    words[0] = low_word(cells);
    words[1] = high_word(cells);
}

static Sample sample_of(const Board *board, const State *state) {
    Sample sample = {.size = (uint8_t)board->size,
                     .rules = (uint8_t)board->rules,
                     .left = state->left,
                     .placed = state->placed,
                     .grew = state->grew};
    note_cells(sample.stones[0], state->mine);
    note_cells(sample.stones[1], state->theirs);
    return sample;
}

/* Works back from the `end`, so that each proof helps the one before it. */
static void label(Prover *prover, const State states[], Sample samples[], int length, State end) {
    const Board *board = prover->endgame->board;
    Bits largest[2] = {largest_group(board, end.mine), largest_group(board, end.theirs)};
    bool end_won = outranks(board, end.mine, end.theirs), provable = true;
    float later = end_won;
    for (int i = length - 1, side = 0; i >= 0; i--) {
        const State *state = &states[i];
        Sample *sample = &samples[i];
        if (i == length - 1 || !states[i + 1].placed) {
            side = !side;
            later = 1 - later;
        }
        if (provable && !sample->exact && !state->placed &&
            count(empty_cells(board, state)) <= EXACT_FROM) {
            SearchControl control = {0};
            Effort effort = {.budget = budget_of(&(Budget){0}, &control, 1),
                             .nodes = NODES_FOR_A_LABEL};
            Proof proof = prover_decide(prover, *state, effort);
            sample->exact = proof != PROOF_UNKNOWN;
            provable = sample->exact;
            sample->value = proof ? proof == PROOF_WIN : sample->value;
        }
        if (!sample->exact)
            sample->value += LATER_WEIGHT * (later - sample->value);
        later = sample->value;
        sample->won = end_won != side;
        note_cells(sample->final_largest[0], largest[side]);
        note_cells(sample->final_largest[1], largest[!side]);
    }
}

int play_oneself(Tree *tree, Prover *prover, SelfPlayEffort effort, Sample samples[MAX_SAMPLES]) {
    const Board *board = tree->board;
    State state = state_at_turn_start(board, 0, 0, 1), states[MAX_SAMPLES];
    /* Games start in many ways, some lopsided, as people's do. */
    uint32_t most = board->cells / 4 < MAX_RANDOM_STONES ? board->cells / 4 : MAX_RANDOM_STONES;
    for (uint32_t stones = random_below(&tree->random, most + 1); stones; stones--) {
        bool stops = state.placed && !random_below(&tree->random, 8);
        int cell = random_cell(&tree->random, empty_cells(board, &state));
        state = play(board, state, stops ? END_TURN : cell);
    }
    int length = 0;
    for (; empty_cells(board, &state); length++) {
        states[length] = state;
        samples[length] = sample_of(board, &state);
        state = play(board, state, search_stone(tree, &state, effort, &samples[length]));
    }
    label(prover, states, samples, length, state);
    return length;
}
