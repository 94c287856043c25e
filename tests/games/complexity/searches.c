/* Runs every search on random rules and lists, for the sanitizers to watch. */
#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>

#include "complexity/mcts/tree.h"
#include "complexity/search/horizon.h"
#include "complexity/search/opponent_model.h"
#include "complexity/value/value_search.h"

static const OutcomeLabels PAYOFFS = {{64, 0, 0, 128, 64, 45, 128, 83, 64}};

static Network network;
static Evaluator evaluator = {.network = &network, .knows_board = true};

static Lists open_lists(const Rules *rules, int length, Random *random) {
    Lists lists = {.start = rules->start}, longer;
    while (lists.closed + lists.length < length) {
        Slot white = (Slot)random_below(random, (uint32_t)slot_count(&lists));
        Slot black = (Slot)random_below(random, (uint32_t)slot_count(&lists));
        play_turn(rules, &longer, &lists, WHITE, white, black);
        if (!ends_game(rules, replay(rules, &longer)))
            lists = longer;
    }
    return lists;
}

static void *help(void *solver) {
    solver_help(solver, 1);
    return NULL;
}

static bool solve(const Rules *rules, const Lists *lists, int horizon, uint64_t nodes) {
    static Request request;
    static Answer answer;
    request = (Request){.lists = *lists, .horizon = horizon, .payoffs = PAYOFFS};
    request.table_records = 1000;
    request.explained = true;
    request.top = 3;
    SearchControl control = {0};
    Budget budget;
    budget_start(&budget, &control, INFINITY, nodes);
    Solver *solver = solver_new(rules, 128 << 20, 2);
    bool helped = solver_prepare(solver, &request, &budget) == 2;
    pthread_t helper;
    if (helped)
        pthread_create(&helper, NULL, help, solver);
    bool finished = solver_lead(solver, &request, &answer);
    if (helped)
        pthread_join(helper, NULL);
    solver_free(solver);
    Score gap = answer.bounds.upper[WHITE] + answer.bounds.upper[BLACK] - ONE;
    assert(!finished || (gap >= 0 && gap < ONE / 1000));
    return finished;
}

static void sample(const Rules *rules, const Lists *lists) {
    SearchControl control = {0};
    Budget budget;
    budget_start(&budget, &control, INFINITY, lists->length > 20 ? 30 : 1500);
    Tree *tree = tree_new(rules, (TreeParams){0.15f, 6, 200}, lists->length % 2 ? &evaluator : NULL,
                          SMALLEST_TREE);
    tree_reset(tree, lists, &PAYOFFS, 1);
    tree_search(tree, &budget);
    double strategy[SLOT_ROOM], scores[SLOT_ROOM];
    tree_strategy(tree, BLACK, strategy);
    tree_scores(tree, WHITE, strategy, scores);
    assert(tree_value(tree) >= 0 && tree_value(tree) < 1.001);
    tree_free(tree);
}

static void *help_estimate(void *search) {
    value_search_work(search, 1);
    return NULL;
}

/* Returns the depth reached. */
static int estimate(const Rules *rules, const Lists *lists) {
    static ValueRequest request;
    request = (ValueRequest){.lists = *lists, .style = {0.001f, 1, 0.47f, {0.1f, 0}, false}};
    request.forced[BLACK][1] = lists->length % 2 ? 0.4f : 0;
    request.listed[WHITE][2] = true;
    SearchControl control = {0};
    Budget budget;
    budget_start(&budget, &control, INFINITY, lists->length > 20 ? 20 : 700);
    evaluator.rules = rules;
    ValueSearch *search = value_search_new(&evaluator, 128 << 20, 2);
    assert(value_search_start(search, &request, &budget));
    for (int threads;
         budget_nodes_left(&budget) && (threads = value_search_plan(search, MAX_DEPTH, &budget));) {
        pthread_t helper;
        if (threads == 2)
            pthread_create(&helper, NULL, help_estimate, search);
        value_search_work(search, 0);
        if (threads == 2)
            pthread_join(helper, NULL);
        value_search_update(search);
    }
    value_search_widen(search, &budget);
    double strategy[SLOT_ROOM], scores[SLOT_ROOM];
    value_search_strategy(search, BLACK, strategy);
    value_search_scores(search, WHITE, scores);
    assert(value_search_value(search) >= 0 && value_search_value(search) < 1.001);
    int depth = value_search_depth(search);
    value_search_free(search);
    return depth;
}

int main(void) {
    static const int LENGTHS[] = {0, 1, 3, 4, 5, 7, 8, 12, 98, 99, 6, 9, 7};
    static const int WINDOWS[] = {101, 101, 101, 101, 101, 101, 101, 101, 101, 101, 1, 2, 5};
    static const uint8_t START[TANKS] = {0, 12, 61, 49};
    Random random = random_seeded(1, 0);
    int finished = 0, cut_short = 0, deepened = 0;
    for (int index = 0; index < NETWORK_PARAMETERS; index++)
        ((float *)&network)[index] = (float)(random_fraction(&random) - 0.5) / 4;
    for (int round = 0; round < 13; round++) {
        Rules rules;
        Options options = {round & 1,      !(round & 2), round % 3 != 1,
                           round % 5 != 2, LONGEST_LIST, WINDOWS[round]};
        rules_init(&rules, options, START, round % 4 == 3 ? 0x0420 : 0);
        Lists lists = open_lists(&rules, LENGTHS[round], &random);
        int32_t totals[2][SLOT_ROOM];
        assert(replay_totals(&rules, &lists, &PAYOFFS, totals));
        double odds[SLOT_ROOM];
        assert(one_turn_strategy(&rules, &lists, &PAYOFFS, round & 1, odds));
        sample(&rules, &lists);
        deepened += estimate(&rules, &lists) > 1;
        for (int horizon = 1; horizon <= 4 && horizon <= turns_left(&rules, &lists); horizon++)
            ++*(solve(&rules, &lists, horizon, lists.length > 20 ? 20 : 2500) ? &finished
                                                                              : &cut_short);
    }
    assert(finished >= 15 && cut_short >= 5 && deepened >= 3);
    puts("done");
}
