#include "complexity/value/value_search.h"

#include <stdlib.h>

enum { ENTRIES_PER_THREAD = 2, MAX_ENTRIES = 512 };

/* Entries that are played less often than this are not worth a search of their own. */
static const float SMALLEST_WEIGHT = 0.0005f;
/* A listed move counts as played this often. */
static const float LISTED_PROBABILITY = 0.2f;
/* Below the root only values count, and many rough ones are worth more than a few exact ones. */
static const float INNER_OPTIMISM = 0.25f, INNER_SPREAD = 0.02f;
static const float ENDLESS_OPTIMISM = 1e6f;

typedef struct {
    int white, black;
    float weight;
    float value; /* once it is searched; negative until then */
} PendingEntry;

struct ValueSearch {
    size_t bytes;
    int threads;
    Style inner_style;
    bool listed[2][SLOT_ROOM]; /* by move */
    PendingEntry pending[MAX_ENTRIES];
    int pending_count, depth;
    atomic_int next;
    ValueGame root;
    ValueWorker *workers[];
};

static bool allocate_entries(ValueGame *game, int slots) {
    if (game->room >= slots)
        return true;
    free(game->outcomes);
    free(game->cells);
    game->outcomes = malloc((size_t)(slots * slots));
    game->cells = malloc((size_t)(slots * slots) * sizeof(MatrixEntry));
    game->room = game->outcomes && game->cells ? slots : 0;
    return game->room;
}

static void free_game(ValueGame *game) {
    free(game->outcomes);
    free(game->cells);
}

ValueSearch *value_search_new(const Evaluator *evaluator, size_t bytes, int threads) {
    /* A worker takes about a mebibyte before its games have any entries. */
    threads = (size_t)threads > bytes >> 21 ? 1 + (int)(bytes >> 21) : threads;
    ValueSearch *search = calloc(1, sizeof *search + (size_t)threads * sizeof(ValueWorker *));
    if (!search)
        return NULL;
    search->bytes = bytes;
    for (; search->threads < threads; search->threads++) {
        ValueWorker *worker = search->workers[search->threads] = calloc(1, sizeof *worker);
        if (!worker) {
            value_search_free(search);
            return NULL;
        }
        worker->evaluator.rules = evaluator->rules;
        worker->evaluator.network = evaluator->network;
        worker->evaluator.knows_board = evaluator->knows_board;
    }
    return search;
}

void value_search_free(ValueSearch *search) {
    if (!search)
        return;
    for (int thread = 0; thread < search->threads; thread++) {
        for (int depth = 0; depth < MAX_DEPTH - 1; depth++)
            free_game(&search->workers[thread]->games[depth]);
        free(search->workers[thread]);
    }
    free_game(&search->root);
    free(search);
}

static ValueWorker *start_worker(ValueSearch *search, int thread, Budget *budget) {
    ValueWorker *worker = search->workers[thread];
    worker->budget = budget;
    worker->stopped = false;
    worker->nodes = worker->nodes_allowed = 0;
    return worker;
}

static void evaluate_listed(ValueSearch *search, ValueWorker *worker) {
    for (int side = WHITE; side <= BLACK; side++)
        for (int move = 0; move < search->root.count; move++)
            if (search->listed[side][move])
                evaluate_move(worker, &search->root, side, move);
}

bool value_search_start(ValueSearch *search, const ValueRequest *request, Budget *budget) {
    ValueGame *root = &search->root;
    if (!allocate_entries(root, slot_count(&request->lists)))
        return false;
    ValueWorker *worker = start_worker(search, 0, budget);
    game_init(root, worker->evaluator.rules, &request->lists, request->style);
    search->inner_style = request->style;
    search->inner_style.optimism *= INNER_OPTIMISM;
    search->inner_style.spread = INNER_SPREAD;
    search->inner_style.is_rough = true;
    search->inner_style.draw = 0.5f;
    search->inner_style.lean[WHITE] = search->inner_style.lean[BLACK] = 0;
    search->pending_count = 0;
    for (int side = WHITE; side <= BLACK; side++)
        for (int move = 0; move < root->count; move++) {
            Slot slot = root->moves[side].slots[move];
            search->listed[side][move] = request->listed[side][slot];
            if (request->forced[side][slot] > 0)
                game_add_member(root, side, move, request->forced[side][slot]);
        }
    game_solve(worker, root);
    evaluate_listed(search, worker);
    report_nodes(worker);
    return true;
}

void value_search_widen(ValueSearch *search, Budget *budget) {
    ValueWorker *worker = start_worker(search, 0, budget);
    search->root.style.optimism = ENDLESS_OPTIMISM;
    game_solve(worker, &search->root);
    report_nodes(worker);
}

/* Writes the probability of each move of `side`. */
static void strategy_by_move(const ValueGame *game, int side, float *odds) {
    memset(odds, 0, (size_t)game->count * sizeof *odds);
    for (int member = 0; member < game->restricted[side].count; member++)
        odds[game->moves[side].members[member]] = game->moves[side].strategy[member];
}

/* Lists the heaviest `most` entries that are not yet searched to `depth`, and counts them. */
static int list_shallow_entries(const ValueGame *game, const bool listed[2][SLOT_ROOM], int depth,
                                int most, PendingEntry *pending) {
    float odds[2][SLOT_ROOM], wanted[2][SLOT_ROOM];
    for (int side = WHITE; side <= BLACK; side++) {
        strategy_by_move(game, side, odds[side]);
        for (int move = 0; move < game->count; move++)
            wanted[side][move] =
                odds[side][move] + (listed && listed[side][move] ? LISTED_PROBABILITY : 0);
    }
    int count = 0;
    for (int white = 0; white < game->count; white++)
        for (int black = 0; wanted[WHITE][white] && black < game->count; black++) {
            float weight = (wanted[WHITE][white] * odds[BLACK][black] +
                            odds[WHITE][white] * wanted[BLACK][black]) /
                           2;
            if (weight < SMALLEST_WEIGHT || entry_of(game, WHITE, white, black)->depth >= depth ||
                (count == most && weight <= pending[most - 1].weight))
                continue;
            count += count < most;
            int rank = count - 1;
            for (; rank && pending[rank - 1].weight < weight; rank--)
                pending[rank] = pending[rank - 1];
            pending[rank] = (PendingEntry){white, black, weight, -1};
        }
    return count;
}

/* The value of an entry's own game, or -1 if the worker stopped first. */
static float search_entry(ValueWorker *worker, const ValueGame *game, PendingEntry entry, int depth,
                          Style style) {
    ValueGame *inner = &worker->games[depth - 2];
    Lists after;
    lists_after_moves(game, worker->evaluator.rules, entry.white, entry.black, &after);
    game_init(inner, worker->evaluator.rules, &after, style);
    worker->nodes++;
    game_solve(worker, inner);
    PendingEntry next;
    for (int level = 2; level < depth; level++)
        while (!worker->stopped && list_shallow_entries(inner, NULL, level, 1, &next)) {
            float value = search_entry(worker, inner, next, level, style);
            if (value >= 0)
                game_correct(inner, next.white, next.black, value, level);
            game_solve(worker, inner);
        }
    report_nodes(worker);
    return worker->stopped ? -1 : inner->value;
}

int value_search_plan(ValueSearch *search, int depth, Budget *budget) {
    int slots = slot_count(&search->root.lists) + ORDERS * MAX_DEPTH;
    size_t each = (size_t)(MAX_DEPTH * slots * slots) * (sizeof(MatrixEntry) + 1);
    int threads = search->bytes / each < (size_t)search->threads ? 1 + (int)(search->bytes / each)
                                                                 : search->threads;
    int most = lesser(ENTRIES_PER_THREAD * threads, MAX_ENTRIES);
    search->pending_count = 0;
    for (int level = 2; level <= depth && level <= MAX_DEPTH && !search->pending_count; level++)
        search->pending_count =
            list_shallow_entries(&search->root, (const bool (*)[SLOT_ROOM])search->listed,
                                 search->depth = level, most, search->pending);
    threads = lesser(threads, search->pending_count);
    for (int thread = 0; thread < threads; thread++) {
        ValueWorker *worker = start_worker(search, thread, budget);
        for (int level = 2; level <= search->depth; level++)
            if (!allocate_entries(&worker->games[level - 2], slots))
                return 0;
    }
    atomic_store(&search->next, 0);
    return threads;
}

void value_search_work(ValueSearch *search, int thread) {
    ValueWorker *worker = search->workers[thread];
    for (int item;
         !worker->stopped && (item = atomic_fetch_add(&search->next, 1)) < search->pending_count;)
        search->pending[item].value = search_entry(worker, &search->root, search->pending[item],
                                                   search->depth, search->inner_style);
}

void value_search_update(ValueSearch *search) {
    for (const PendingEntry *each = search->pending; each < search->pending + search->pending_count;
         each++)
        if (each->value >= 0)
            game_correct(&search->root, each->white, each->black, each->value, search->depth);
    game_solve(search->workers[0], &search->root);
    report_nodes(search->workers[0]);
}

int value_search_depth(const ValueSearch *search) { return search->depth; }

double value_search_value(const ValueSearch *search) { return search->root.value; }

void value_search_strategy(const ValueSearch *search, int side, double *probabilities) {
    const ValueGame *root = &search->root;
    float odds[SLOT_ROOM];
    strategy_by_move(root, side, odds);
    memset(probabilities, 0, (size_t)slot_count(&root->lists) * sizeof *probabilities);
    for (int move = 0; move < root->count; move++)
        probabilities[root->moves[side].slots[move]] = odds[move];
}

void value_search_scores(const ValueSearch *search, int side, double *scores) {
    const ValueGame *root = &search->root;
    for (int move = 0; move < root->count; move++)
        scores[root->moves[side].slots[move]] = move_value(root, side, move);
}
