/* Holds each fast path to a slow, plain twin. Run under the sanitizers by test_native.py. */
#include <math.h>

#include "catchup/alphabeta/alphabeta.h"
#include "catchup/endgame/frame.h"
#include "catchup/endgame/guide_samples.h"
#include "catchup/endgame/summed_cost.h"
#include "catchup/fit/dense.h"
#include "catchup/fit/learner.h"
#include "catchup/mcts/ownership.h"
#include "catchup/mcts/readout.h"
#include "catchup/mcts/selfplay.h"
#include "catchup/rules/symmetry.h"
#include "fixtures.h"

#ifndef ROUNDS
#define ROUNDS 1
#endif
#ifndef MAX_EMPTIES
#define MAX_EMPTIES 11
#endif
enum { MEMO_BITS = 20, QUICK_EMPTIES = 7 };

static struct {
    State state;
    bool wins;
} memo[1 << MEMO_BITS];

/* Tries every stone to the end of the game. */
static bool mover_wins(State state) {
    Bits empty = empty_cells(&board, &state);
    if (!empty)
        return outranks(&board, state.mine, state.theirs);
    size_t slot = hash_state(&state) >> (64 - MEMO_BITS);
    if (same_state(&memo[slot].state, &state))
        return memo[slot].wins;
    bool wins = false;
    for (Bits moves = empty | (state.placed ? bit(END_TURN) : 0); moves && !wins;) {
        State next = play(&board, state, take_lowest(&moves));
        wins = mover_wins(next) == next.placed;
    }
    memo[slot].state = state;
    return memo[slot].wins = wins;
}

static void check_gains(const GroupBounds *bounds) {
    static GainsCache cache;
    Bits empty = board.full ^ bounds->stones;
    gains_slot(&cache, bounds->stones)->rated = 0; /* it may be from another board */
    cached_gains(&board, &rings, &cache, bounds, bit(random_cell(empty)));
    const uint8_t *gain = cached_gains(&board, &rings, &cache, bounds, empty)->gain;
    while (empty) {
        int cell = take_lowest(&empty);
        int growth = score_of(&board, bounds->stones | bit(cell)) - bounds->score;
        int cut = bounds->reach_size - count(largest_group(&board, bounds->reach & ~bit(cell)));
        int plain = GROWTH_WEIGHT * growth + CUT_WEIGHT * cut + ANY_CUT_BONUS * (cut > 0);
        assert(gain[cell] == (plain < UINT8_MAX ? plain : UINT8_MAX));
    }
}

static void check_groups(void) {
    Labels labels = CELL_INDEX;
    GroupBounds bounds = bounds_of(&board, 0);
    for (Bits stones = 0; stones != board.full;) {
        check_gains(&bounds);
        int cell = random_cell(board.full ^ stones);
        assert(label_stone(&board, &labels, stones, cell) ==
               count(group_with(&board, cell, stones)));
        stones |= bit(cell);
        bounds = bounds_with(&board, &bounds, cell);
        GroupBounds plain = bounds_of(&board, stones);
        assert(bounds.score == plain.score && bounds.reach_size == plain.reach_size);
        assert(bounds.next_reach >= plain.next_reach);
        assert(!((bounds.halo ^ with_neighbours(&board, bounds.largest)) & board.full));
        assert(bounds.has_won == outranks(&board, stones, board.full ^ stones));
        int symmetry = (int)random_below(&dice, SYMMETRIES);
        Bits image = apply_symmetry(&board, symmetry, stones);
        assert(score_of(&board, image) == plain.score);
        assert(apply_symmetry(&board, inverse_symmetry(symmetry), image) == stones);
    }
}

static Bits random_cells(void) { return from_words(random_next(&dice), random_next(&dice)); }

/* The verdict must stand whichever cells outside its zone the loser has. */
static void check_verdict(Bits winner, Bits loser, Verdict verdict) {
    Bits free = board.full & ~winner & ~verdict.zone;
    for (int trial = 0; trial < 6; trial++) {
        Bits changed = (loser & ~free) | (trial ? free & random_cells() : free);
        if (trial > 2 && free)
            changed = loser ^ bit(random_cell(free));
        while (count(board.full ^ winner ^ changed) > QUICK_EMPTIES && free & ~changed)
            changed |= bit(random_cell(free & ~changed));
        bool won = verdict.proof == PROOF_WIN;
        int stones = verdict.stones ? verdict.stones : 1;
        assert(mover_wins(state_at_turn_start(&board, won ? winner : changed,
                                              won ? changed : winner, stones)) == won);
    }
}

static void check_zone(State state, Proof proof) {
    ProofBucket *bucket = tt_bucket(&endgame.table, state.mine, state.theirs);
    Verdict verdict = tt_find(bucket, state.mine, state.theirs, state.left);
    if (!verdict.proof)
        verdict = find_pattern(&provers->patterns, proof, state.mine, state.theirs, state.left);
    assert(verdict.proof != -proof);
    if (verdict.proof == PROOF_WIN)
        check_verdict(state.mine, state.theirs, verdict);
    else if (verdict.proof)
        check_verdict(state.theirs, state.mine, verdict);
}

/* Of proofs from all over the tree. */
static void check_patterns(void) {
    const Patterns *patterns = &provers->patterns;
    for (int index = 0; index < 1 << PATTERN_INDEX_BITS; index++) {
        Bits key = patterns->heads[index].winner, winner = key & board.full;
        Bits loser = patterns->lists[index]->stones & board.full;
        for (int stones = 2; stones <= 3 && patterns->heads[index].added; stones++) {
            Verdict verdict = key == winner
                                  ? find_pattern(patterns, PROOF_LOSS, loser, winner, stones)
                                  : find_pattern(patterns, PROOF_WIN, winner, loser, stones);
            if (verdict.proof && count(verdict.zone & ~loser) < QUICK_EMPTIES)
                check_verdict(winner, loser, verdict);
        }
    }
    prover_clear(provers);
}

/* There the bonus matters most. */
static void check_close_scores(void) {
    for (int trial = 0; trial < 200 && board.size > 2; trial++) {
        State state = random_state(5 + trial % 4);
        start_budget(UINT64_MAX);
        if (abs(state.my_score - state.their_score) > 3)
            continue;
        Proof truth = mover_wins(state) ? PROOF_WIN : PROOF_LOSS;
        assert(prover_decide(provers, state, effort_of(UINT64_MAX, false)) == truth);
        check_zone(state, truth);
    }
    check_patterns();
}

/* Here a turn's own stones could make a second group as large as the one whose growth gives the
 * bonus. A zone that overlooks that is wrong in only one of 200,000 random positions. */
static void check_rival_groups(void) {
    static const Bits STONES[][2] = {{0x6948, 0x60235}, {0x20268, 0x59404}, {0x6b0, 0x3d006}};
    for (size_t i = 0; board.size == 3 && i < sizeof STONES / sizeof *STONES; i++) {
        State state = state_at_turn_start(&board, STONES[i][0], STONES[i][1], 2);
        start_budget(UINT64_MAX);
        Solution solution = prover_solve(provers, state, 0, effort_of(UINT64_MAX, false));
        bool won = solution.proof == PROOF_WIN;
        for (Bits cells = empty_cells(&board, &state) & ~solution.zone; cells;) {
            Bits cell = bit(take_lowest(&cells));
            assert(won == mover_wins(state_at_turn_start(&board, state.mine | (won ? 0 : cell),
                                                         state.theirs | (won ? cell : 0), 2)));
        }
    }
}

static void check_prover(State state) {
    Proof truth = mover_wins(state) ? PROOF_WIN : PROOF_LOSS;
    Solution solution = {0};
    start_budget(UINT64_MAX);
    for (uint64_t nodes = 1; !solution.proof; nodes *= 3)
        solution = prover_solve(provers, state, 0, effort_of(nodes, false));
    assert(solution.proof == truth);
    assert(truth == PROOF_LOSS || !mover_wins(play_turn(&board, state, solution.winning_turn)));
    check_zone(state, truth);
    for (Bits cells = empty_cells(&board, &state); cells;) {
        State next = play_turn(&board, state, bit(take_lowest(&cells)));
        Proof proof = prover_decide(provers, next, effort_of(UINT64_MAX, false));
        assert((proof == PROOF_WIN) == mover_wins(next) && proof);
        check_zone(next, proof);
    }
}

static void check_tree(State state, Tree *tree, Prover *prover, uint64_t simulations) {
    bool wins = mover_wins(state);
    tree->table.anchor = state;
    start_budget(simulations);
    Proof proof = tree_search(&(Walker){tree, prover, &budget}, state);
    assert(!proof || (proof == PROOF_WIN) == wins);
    TurnList list;
    assert(read_turns(tree, 1, state, &list));
    assert(proof != PROOF_WIN || list.turns[0].tally.proof == PROOF_WIN);
    for (TurnTally *turn = list.turns; turn < list.turns + list.count; turn++)
        if (turn->tally.proof)
            assert((turn->tally.proof == PROOF_WIN) !=
                   mover_wins(play_turn(&board, state, turn->stones)));
    free(list.turns);
}

static void check_alphabeta(State state, AlphaBeta *search) {
    bool wins = mover_wins(state);
    ValuedTurn best;
    Shortlist shortlist = {&best, 1, 0, BELOW_ANY_VALUE};
    start_budget(3000);
    if (alphabeta_list(search, state, 3, &budget, 0, 1, &shortlist) && abs(best.value) == WON)
        assert((best.value == WON) == wins);
}

static void check_fit(const Net *net, const Sample samples[], int length) {
    static Atlases atlases;
    static Learner learner;
    _Alignas(64) static float parameters[MAX_PARAMETERS], gradient[MAX_PARAMETERS];
    assert(layout_of((NetShape){MAX_ROUNDS, MAX_WIDTH, MAX_WIDTH}).parameters <= MAX_PARAMETERS);
    atlases.of[board.size][board.rules] = net->atlas;
    for (const Sample *sample = samples; sample < samples + length; sample++)
        assert(sample_is_valid(&atlases, sample) && sample->value >= 0 && sample->value <= 1);
    for (int i = 0; i < length && i < 3; i++) {
        static DenseRow rows[SLOTS];
        static float targets[SLOTS][TARGETS_PER_ROW];
        dense_write(&atlases, &samples[i], rows, targets);
    }
    for (int i = 0; i < net->networks->layout.parameters; i++)
        parameters[i] = (float)random_fraction(&dice) / 5 - 0.1f;
    FitInput fit_input = {net->networks->layout.shape, parameters, &atlases, samples,
                          length < 9 ? length : 9};
    learner_add_gradient(&learner, fit_input, (Losses){1, 1, 1, 1, 1}, gradient);
    for (int i = 0; i < net->networks->layout.parameters; i++)
        assert(isfinite(gradient[i]));
}

/* Here the replies are met in every order of their stones, one stone at a time. */
static double cost_over_orders(const Net *guide, State state) {
    Bits empty = empty_cells(&board, &state);
    double sum = 0;
    for (Bits cells = empty; cells;) {
        State next = play(&board, state, take_lowest(&cells));
        if (next.placed) {
            sum += cost_over_orders(guide, next) / state.left;
        } else {
            Evaluation evaluation;
            net_evaluate(guide, &next, 1, &evaluation);
            double cost = cost_of_win(count(empty) - 1, fmaxf(evaluation.margin, 0));
            sum += cost * cost / (cost + HALF_SHARED_COST);
        }
    }
    return sum;
}

static void check_summed_cost(const Net *guide) {
    State state = random_state(12);
    state.left = 2;
    tt_clear(&endgame.table);
    int evaluations = 0;
    float summed = summed_cost_of_loss(provers, state, &evaluations);
    assert(evaluations == 12 * 11 / 2);
    assert(fabs(summed / (1 + cost_over_orders(guide, state)) - 1) < 1e-3);

    Bits empty = empty_cells(&board, &state), turn = bit(take_lowest(&empty));
    State next = play_turn(&board, state, turn | bit(lowest(empty)));
    Canonical key = table_key(provers, next.mine, next.theirs, 10);
    tt_store(tt_bucket(&endgame.table, key.mine, key.theirs), key.mine, key.theirs,
             (Verdict){board.full, PROOF_WIN, 2}, 1);
    evaluations = 0;
    summed_cost_of_loss(provers, state, &evaluations);
    assert(evaluations < 12 * 11 / 2);
    tt_clear(&endgame.table);
}

/* Only so large a proof refines costs, and has more replies than are evaluated. */
static void check_unfinished_proof(const Net *guide) {
    static Sample samples[2000];
    GuideSampler sampler = {guide, guide, dice, samples, 0, 2000};
    State start = state_at_turn_start(&board, 0, bit(0), 2);
    start_budget(UINT64_MAX);
    prover_clear(provers);
    provers->sampler = &sampler;
    assert(!prover_solve(provers, start, 0, effort_of(2 * MIN_EFFORT_TO_REFINE, false)).proof);
    provers->sampler = NULL;
    assert(provers->counter.nodes < 2.1 * MIN_EFFORT_TO_REFINE);
    int evaluations = 0;
    start.left = 3;
    assert(isfinite(summed_cost_of_loss(provers, start, &evaluations)));
    assert(evaluations > 400 && evaluations <= 512);
}

/* However wild the guide, it changes only the order. */
static void check_guided_proofs(const Net *guide) {
    static Sample samples[64];
    for (int round = 0; round < ROUNDS && board.size > 2; round++) {
        State state = random_state(15);
        start_budget(UINT64_MAX);
        Proof truth = prover_decide(&provers[1], state, effort_of(UINT64_MAX, false));
        tt_clear(&endgame.table);
        prover_clear(provers);
        GuideSampler sampler = {guide, guide, dice, samples, 0, 64};
        endgame.guide = guide;
        check_summed_cost(guide);
        provers->sampler = &sampler;
        Solution solution = {0};
        for (uint64_t nodes = 100; !solution.proof; nodes *= 2)
            solution = prover_solve(provers, state, 0, effort_of(nodes, false));
        endgame.guide = NULL;
        provers->sampler = NULL;
        assert(solution.proof == truth);
        if (truth == PROOF_WIN)
            assert(prover_decide(&provers[1], play_turn(&board, state, solution.winning_turn),
                                 effort_of(UINT64_MAX, false)) == PROOF_LOSS);
        check_fit(guide, samples, sampler.length);
    }
    if (board.size == 4 && board.rules == RULES_STANDARD) {
        endgame.guide = guide;
        check_unfinished_proof(guide);
        endgame.guide = NULL;
    }
    check_patterns();
}

static void check_guided(void) {
    static Tree tree;
    static Sample samples[MAX_SAMPLES];
    assert(tree_init(&tree, &board, NULL, wild_net(), PARAMS, 1, 0));
    Prover *prover = board.rules == RULES_CLASSIC ? &provers[1] : NULL;
    for (int empties = 1; empties <= MAX_EMPTIES && empties <= board.cells; empties += 2)
        check_tree(random_state(empties), &tree, prover, 300);
    /* Far more nodes than the table holds, so that nodes and their pages are given up. */
    State start = tree.table.anchor = state_at_turn_start(&board, 0, 0, 1);
    start_budget(board.rules == RULES_STANDARD ? 3 * tree.table.capacity : 50);
    tree_search(&(Walker){&tree, prover, &budget}, start);
    assert(board.size < 4 || board.rules != RULES_STANDARD || tree.table.is_recycling);
    float ownership[SLOTS];
    read_ownership(&tree, start, ownership);
    for (int cell = 0; cell < board.cells; cell++)
        assert(ownership[cell] > -1.001f && ownership[cell] < 1.001f);
    int length = self_play(&tree, provers, (SelfPlayEffort){2, 6, 0.25}, samples);
    check_fit(tree.net, samples, length);
    check_guided_proofs(tree.net);
    tree_free(&tree);
}

/* Random stones hardly ever make a loop that does not touch the edge. */
static void check_gains_around_a_hole(void) {
    GroupBounds bounds = bounds_of(&board, board.around[0] ^ bit(random_cell(board.around[0])));
    check_gains(&bounds);
}

static void check_alone(void) {
    static Tree tree;
    static AlphaBeta search;
    Playouts playouts = playouts_create(&board, board.rules == RULES_LEAD ? NULL : &rings);
    assert(tree_init(&tree, &board, &playouts.evaluator, NULL, PARAMS, 1, 0));
    Prover *prover = board.size % 2 ? &provers[1] : NULL;
    assert(alphabeta_init(&search, &board, &rings, 10000));
    for (int round = 0; round < ROUNDS; round++) {
        check_groups();
        check_gains_around_a_hole();
        for (int empties = 1; empties <= MAX_EMPTIES && empties <= board.cells; empties++) {
            State state = random_state(empties);
            check_prover(state);
            check_tree(state, &tree, prover, 3000);
            check_alphabeta(state, &search);
            tt_grow(&endgame.table, 500);
        }
        check_close_scores();
    }
    State start = state_at_turn_start(&board, 0, 0, 1);
    start_budget(5000);
    tree.table.anchor = start;
    tree_search(&(Walker){&tree, prover, &budget}, start);
    tree_free(&tree);
    alphabeta_free(&search);
}

static void check_board(void) {
    memset(memo, 0, sizeof memo);
    check_rival_groups();
    check_alone();
    check_guided();
}

int main(void) { on_every_board(check_board); }
