#include "complexity/search/double_oracle.h"

/* Steps of replay between two looks at the clock: a few tens of microseconds. */
enum { STEPS_PER_REPORT = 4000, NODES_PER_REPORT = 256 };

void report_work(Worker *worker) {
    Budget *budget = worker->search->budget;
    worker->stopped |= !budget_spend(budget, worker->nodes);
    uint64_t left = budget_nodes_left(budget);
    worker->nodes_allowed = left < NODES_PER_REPORT ? left : NODES_PER_REPORT;
    worker->nodes = 0;
    worker->last_turn.lines_played = 0;
}

static Bounds solve_by_double_oracle(Worker *worker, const Lists *lists, int depth, Cutoff cutoff,
                                     Hint *hint) {
    Hint shallow_hint = *hint;
    Bounds shallow = solve_subgame(worker, lists, depth - 1, EXACT_VALUE, &shallow_hint);
    if (worker->stopped)
        return UNKNOWN;
    /* Only a win has the full payoff, and a forced win stands at any depth. */
    if (worker->search->only_wins_pay_in_full && (!shallow.upper[WHITE] || !shallow.upper[BLACK])) {
        *hint = shallow_hint;
        return shallow;
    }
    RestrictedGame *game = start_restricted_game(worker, lists, depth);
    add_hinted_moves(worker, game, shallow_hint);
    Bounds bounds = double_oracle(worker, game, cutoff);
    *hint = likeliest_moves(game);
    return bounds;
}

Bounds solve_subgame(Worker *worker, const Lists *lists, int depth, Cutoff cutoff, Hint *hint) {
    const Search *search = worker->search;
    if (worker->nodes >= worker->nodes_allowed || control_stopped(search->budget->control) ||
        worker->last_turn.lines_played * lists->length >= STEPS_PER_REPORT)
        report_work(worker);
    if (worker->stopped)
        return UNKNOWN;
    uint64_t key = lists_key(lists, (uint64_t)depth << 8);
    Bounds known = UNKNOWN;
    if (table_get(search->table, key, &known, hint) && meets_cutoff(known, cutoff))
        return known;
    worker->nodes++;
    Bounds found = depth == 1 ? solve_last_turn(&worker->last_turn, &search->rules, search->payoffs,
                                                lists, cutoff, hint)
                              : solve_by_double_oracle(worker, lists, depth, cutoff, hint);
    known = intersect_bounds(known, found);
    if (!worker->stopped)
        table_put(search->table, key, known, *hint);
    return known;
}

void search_entry(Worker *worker, const RestrictedGame *game, int side, Slot slot, MatrixLine *line,
                  Cutoff cutoff) {
    Entry *entry = &line->entries[slot];
    if (meets_cutoff(entry->bounds, cutoff))
        return;
    Lists after;
    play_turn(&worker->search->rules, &after, &game->lists, side, slot, line->slot);
    Hint hint = atomic_load_explicit(&line->hint, memory_order_relaxed);
    Bounds found = solve_subgame(worker, &after, game->depth - 1, cutoff, &hint);
    entry->bounds = intersect_bounds(entry->bounds, found);
    atomic_store_explicit(&line->hint, hint, memory_order_relaxed);
}
