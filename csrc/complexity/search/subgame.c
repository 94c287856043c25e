#include "complexity/search/stage.h"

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

static Bounds solve_deeper(Worker *worker, const Lists *lists, int depth, Question question,
                           Hint *hint) {
    Hint shallow_hint = *hint;
    Bounds shallow = solve_subgame(worker, lists, depth - 1, EXACT_VALUE, &shallow_hint);
    if (worker->stopped)
        return UNKNOWN;
    /* Only a win has the full payoff, and a forced win stands at any depth. */
    if (worker->search->only_wins_pay_in_full && (!shallow.most[WHITE] || !shallow.most[BLACK])) {
        *hint = shallow_hint;
        return shallow;
    }
    Stage *stage = open_stage(worker, lists, depth);
    add_first_lines(worker, stage, shallow_hint);
    Bounds bounds = solve_stage(worker, stage, question);
    *hint = likeliest_moves(stage);
    return bounds;
}

Bounds solve_subgame(Worker *worker, const Lists *lists, int depth, Question question, Hint *hint) {
    const Search *search = worker->search;
    if (worker->nodes >= worker->nodes_allowed ||
        worker->last_turn.lines_played * lists->length >= STEPS_PER_REPORT)
        report_work(worker);
    if (worker->stopped)
        return UNKNOWN;
    uint64_t key = lists_key(lists, (uint64_t)depth << 8);
    Bounds known = UNKNOWN;
    if (table_get(search->table, key, &known, hint) && answers(known, question))
        return known;
    worker->nodes++;
    Bounds found = depth == 1 ? solve_last_turn(&worker->last_turn, &search->rules, search->payoffs,
                                                lists, question, hint)
                              : solve_deeper(worker, lists, depth, question, hint);
    known = both_bounds(known, found);
    if (!worker->stopped)
        table_put(search->table, key, known, *hint);
    return known;
}

void search_entry(Worker *worker, const Stage *stage, int side, Slot slot, Line *line,
                  Question question) {
    Entry *entry = &line->entries[slot];
    if (answers(entry->bounds, question))
        return;
    Lists after;
    play_turn(&after, &stage->lists, side, slot, line->slot);
    Hint hint = atomic_load_explicit(&line->hint, memory_order_relaxed);
    Bounds found = solve_subgame(worker, &after, stage->depth - 1, question, &hint);
    entry->bounds = both_bounds(entry->bounds, found);
    atomic_store_explicit(&line->hint, hint, memory_order_relaxed);
}
