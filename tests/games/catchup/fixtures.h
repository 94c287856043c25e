/* What the sanitized checks share: a board, random states and models, and the loop over boards. */
#ifndef TESTS_CATCHUP_FIXTURES_H
#define TESTS_CATCHUP_FIXTURES_H

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "catchup/mcts/playout.h"
#include "catchup/mcts/tree.h"

enum { THREADS = 3 };

static const SearchParams PARAMS = {
    .rave_exploration = 0.1f,
    .rave_equivalence = 250,
    .rave_guess_weight = 12,
    .end_turn_guess = 0.2f,
    .exploration = 0.6f,
    .exploration_growth = 0.1f,
    .mid_turn_exploration = 1,
    .variance_scaling = 0.9f,
    .fpu_reduction = 0.1f,
    .fpu_by_tried = 0.2f,
    .policy_sharpness = 1,
    .concentration = 1,
    .uncertainty_weighting = 0.9f,
    .margin_weight = 0.02f,
    .batch_share = 0.2f,
    .decided_margin_weight = 0.02f,
    .confidence = 1,
    .proof_empties = 10,
};

static Board board;
static Rings rings;
static Random dice;
static Endgame endgame = {.board = &board, .rings = &rings, .nodes_per_budget_node = 1};
static Prover provers[THREADS];
static SearchControl control;
static Budget budget;

static int random_cell(Bits cells) {
    for (uint32_t skip = random_below(&dice, (uint32_t)count(cells)); skip; skip--)
        cells &= cells - 1;
    return lowest(cells);
}

/* One that is not yet decided. */
static State random_state(int empties) {
    for (;;) {
        Bits sides[2] = {0, 0}, empty = board.full;
        while (count(empty) > empties) {
            int cell = random_cell(empty);
            empty ^= bit(cell);
            sides[random_below(&dice, 2)] |= bit(cell);
        }
        int stones = 1 + (int)(random_below(&dice, 5) + 1) / 2;
        State state =
            state_at_turn_start(&board, sides[0], sides[1], stones < empties ? stones : empties);
        if (!already_decided(&board, &state))
            return state;
    }
}

static inline Effort effort_of(uint64_t nodes, bool is_parallel) {
    return (Effort){&budget, nodes, is_parallel};
}

static void start_budget(uint64_t nodes) { budget_start(&budget, &control, 1e9, nodes); }

/* Random weights, over their whole range: no file may break the search or a proof. */
static const Net *wild_net(void) {
    static Net net;
    NetShape shape = {1, board.size == 3 ? 64 : 32, board.rules == RULES_LEAD ? 32 : 64};
    int phases = 1 + (int)board.rules, length = phases * layout_of(shape).parameters;
    int16_t *parameters = malloc((size_t)length * sizeof *parameters);
    for (int i = 0; i < length; i++)
        parameters[i] = (int16_t)((int)random_below(&dice, 1 << 16) - (1 << 15));
    net_init(&net, &board, &rings, shape, phases, parameters);
    free(parameters);
    assert(net.atlas.ring_shape[RING_PATTERNS - 1][RING_PATTERNS - 1] == RING_SHAPES - 1);
    return &net;
}

static inline void on_every_board(void (*check)(void)) {
    assert(tt_init(&endgame.table, 1 << 20));
    int boards = 0;
    for (int size = WORDS == 1 ? 2 : 6; size <= LARGEST_SIZE; size++)
        for (Rules rules = RULES_STANDARD; rules <= RULES_LEAD; rules++, boards++) {
            board_init(&board, size, rules);
            rings_init(&rings, &board);
            tt_clear(&endgame.table);
            for (int i = 0; i < THREADS; i++) {
                provers[i].endgame = &endgame;
                prover_clear(&provers[i]);
            }
            check();
        }
    tt_free(&endgame.table);
    printf("%d boards checked\n", boards);
}

#endif
