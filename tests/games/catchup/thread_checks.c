/* Holds threaded searches to lone ones. Run under the sanitizers by test_native.py. */
#include <poll.h>
#include <pthread.h>

#include "catchup/mcts/puct.h"
#include "catchup/mcts/rave.h"
#include "fixtures.h"

typedef struct {
    State state;
    Tree *tree;
    Prover *prover;
    Proof proof;
} Task;

static void *prove(void *argument) {
    Task *task = argument;
    task->proof = prover_solve(task->prover, task->state, 0, effort_of(UINT64_MAX, true)).proof;
    return NULL;
}

static void *simulate(void *argument) {
    Task *task = argument;
    task->proof = tree_search(&(Walker){task->tree, task->prover, &budget}, task->state);
    return NULL;
}

static Proof run_threads(void *(*work)(void *), State state, Tree *trees, int tree_count) {
    pthread_t threads[THREADS];
    Task tasks[THREADS];
    for (int i = 0; i < THREADS; i++) {
        tasks[i] = (Task){state, &trees[i % tree_count], &provers[i], PROOF_UNKNOWN};
        assert(!pthread_create(&threads[i], NULL, work, &tasks[i]));
    }
    tt_grow(&endgame.table, 2000); /* while they search */
    Proof proof = PROOF_UNKNOWN;
    for (int i = 0; i < THREADS; i++) {
        assert(!pthread_join(threads[i], NULL));
        assert(proof * tasks[i].proof >= 0);
        proof = proof ? proof : tasks[i].proof;
    }
    return proof;
}

/* Too deep for brute force, so threads are held to one thread with a table of its own. */
static void check_in_company(void) {
    static Tree trees[THREADS];
    Playouts playouts = playouts_create(&board, &rings);
    for (int i = 0; i < THREADS; i++)
        assert(tree_init(&trees[i], &board, &playouts.evaluator, NULL, PARAMS, 1, 1 << 20));
    for (int round = 0; round < 4 && board.size > 2; round++) {
        State state = random_state(16);
        start_budget(UINT64_MAX);
        Proof truth = prover_decide(provers, state, effort_of(UINT64_MAX, false));
        tt_clear(&endgame.table);
        prover_clear(provers);
        endgame.guide = round % 2 ? wild_net() : NULL;
        assert(run_threads(prove, state, trees, THREADS) == truth);
        endgame.guide = NULL;
        tt_clear(&endgame.table);
        for (int step = 0; step < 2; step++) {
            start_budget(1000);
            assert(run_threads(simulate, state, trees, THREADS) != -truth);
            trees_pool(trees, THREADS);
        }
    }
    for (int i = 0; i < THREADS; i++)
        tree_free(&trees[i]);
}

static void *find_start(void *bucket) {
    tt_find(bucket, 0, 0, 1);
    return NULL;
}

/* This stands in for the system's call, to count who gives way. */
static atomic_int yields;
int sched_yield(void) {
    yields++;
    return poll(NULL, 0, 1);
}

static void check_waiting_for_a_lock(void) {
    static ProofBucket bucket;
    pthread_t waiter;
    bucket.locked = true;
    yields = 0;
    assert(!pthread_create(&waiter, NULL, find_start, &bucket));
    for (double deadline = clock_now() + 60; !yields;)
        assert(clock_now() < deadline);
    bucket.locked = false;
    assert(!pthread_join(waiter, NULL));
}

/* The table is as small as can be, so the threads must often stop for nodes to be given up. */
static void check_shared_tree(void) {
    static Tree tree;
    assert(tree_init(&tree, &board, NULL, wild_net(), PARAMS, THREADS, 0));
    State state = tree.table.anchor = random_state(board.size > 2 ? 16 : 6);
    start_budget(UINT64_MAX);
    Proof truth = prover_decide(provers, state, effort_of(UINT64_MAX, false));
    start_budget(300);
    assert(run_threads(simulate, state, &tree, 1) != -truth);
    if (board.size == 4) {
        State start = tree.table.anchor = state_at_turn_start(&board, 0, 0, 1);
        tree.proofless = true;
        start_budget(tree.table.capacity + 200);
        run_threads(simulate, start, &tree, 1);
        const PuctNode *root = find_page(&tree.table, &start, 0);
        assert(tree.table.is_recycling && !root->walkers && !root->base.locked);
        assert(root->base.simulations == tree.table.capacity + 200);
    }
    tree_free(&tree);
}

static void check_board(void) {
    check_in_company();
    check_shared_tree();
    check_waiting_for_a_lock();
}

int main(void) { on_every_board(check_board); }
