#include "complexity/search/horizon.h"

#include <stdlib.h>

#include "complexity/search/double_oracle.h"
#include "core/pages.h"

struct Solver {
    Search search;
    ThreadTeam team;
    size_t bytes;
    Table whole_table;
    uint64_t searches;
    int threads, at_work;
    Worker *workers[];
};

Solver *solver_new(const Rules *rules, size_t bytes, int threads) {
    Solver *solver = calloc(1, sizeof *solver + (size_t)threads * sizeof(Worker *));
    if (!solver)
        return NULL;
    solver->search.rules = *rules;
    solver->bytes = bytes;
    solver->threads = threads;
    /* The workers have the other quarter. */
    solver->whole_table.count = bytes / 4 * 3 / sizeof(Record);
    solver->whole_table.records = pages_reserve(solver->whole_table.count * sizeof(Record));
    if (solver->whole_table.records)
        return solver;
    free(solver);
    return NULL;
}

void solver_free(Solver *solver) {
    if (!solver)
        return;
    for (int thread = 0; thread < solver->threads; thread++) {
        for (int depth = 1; solver->workers[thread] && depth <= LONGEST_LIST; depth++)
            free(solver->workers[thread]->games[depth]);
        free(solver->workers[thread]);
    }
    pages_release(solver->whole_table.records, solver->whole_table.count * sizeof(Record));
    free(solver);
}

static size_t game_bytes(int slots) {
    return sizeof(RestrictedGame) + 2 * MAX_MOVES * (size_t)slots * sizeof(Entry);
}

static bool allocate_games(Worker *worker, int horizon, int slots) {
    for (int depth = 1; depth <= horizon; depth++) {
        RestrictedGame **game = &worker->games[depth];
        if (*game && (*game)->slot_room >= slots)
            continue;
        free(*game);
        if (!(*game = malloc(game_bytes(slots))))
            return false;
        (*game)->slot_room = slots;
    }
    return true;
}

static void set_payoffs(Search *search, const OutcomeLabels *payoffs) {
    search->only_wins_pay_in_full = true;
    for (Outcome outcome = 0; outcome < OUTCOMES; outcome++) {
        search->payoffs[WHITE].of[outcome] = payoffs->of[outcome];
        search->payoffs[BLACK].of[outcome] = WIN - payoffs->of[outcome];
        if (!ends_game(&search->rules, outcome) && payoffs->of[outcome] % WIN == 0)
            search->only_wins_pay_in_full = false;
    }
}

int solver_prepare(Solver *solver, const Request *request, Budget *budget) {
    Search *search = &solver->search;
    int horizon = request->horizon;
    int slots = ORDERS * lesser(request->lists.length + horizon, search->rules.options.window);
    size_t fitting = solver->bytes / 4 / (sizeof(Worker) + (size_t)horizon * game_bytes(slots));
    int threads = fitting < (size_t)solver->threads ? (int)fitting : solver->threads;
    threads = horizon == 1 || threads < 1 ? 1 : threads;
    for (int thread = 0; thread < threads; thread++) {
        Worker **worker = &solver->workers[thread];
        if (!*worker && !(*worker = calloc(1, sizeof **worker)))
            return 0;
        if (!allocate_games(*worker, horizon, slots))
            return 0;
        (*worker)->search = search;
        (*worker)->stopped = false;
        (*worker)->nodes_allowed = 0;
    }
    search->table = solver->whole_table;
    if (request->table_records < search->table.count)
        search->table.count = request->table_records;
    search->table.generation = ++solver->searches * 0x9e3779b97f4a7c15;
    search->budget = budget;
    set_payoffs(search, &request->payoffs);
    team_start(&solver->team);
    return solver->at_work = threads;
}

static void write_answer(const RestrictedGame *root, Answer *answer) {
    for (int side = WHITE; side <= BLACK; side++) {
        memset(answer->weights[side], 0, sizeof answer->weights[side]);
        for (int move = 0; move < root->count[side]; move++)
            answer->weights[side][root->lines[side][move].slot] = root->weights[side][move];
        for (Slot slot = 0; slot < slot_count(&root->lists); slot++)
            answer->scores[side][slot] = move_bounds(root, side, slot);
        answer->bounds.upper[side] = best_response_upper_bound(root, side);
    }
}

static void add_given_strategy(Worker *worker, RestrictedGame *root, int side,
                               const Weight *given) {
    for (Slot slot = 0; slot < slot_count(&root->lists); slot++)
        if (given[slot]) {
            add_row_or_column(worker, root, side, slot);
            root->weights[side][root->count[side] - 1] = given[slot];
        }
}

static void search_root(Worker *worker, RestrictedGame *root, const Request *request,
                        Answer *answer) {
    for (int side = WHITE; side <= BLACK; side++)
        add_given_strategy(worker, root, side, request->given[side]);
    if (!root->count[WHITE]) {
        add_hinted_moves(worker, root, request->first);
        double_oracle(worker, root, EXACT_VALUE);
    }
    if (!request->explained)
        return;
    for (int side = WHITE; side <= BLACK; side++)
        score_moves(worker, root, side, request->top, request->listed[side]);
    answer->open_at_horizon = chance_open_at_horizon(worker, root);
}

bool solver_lead(Solver *solver, const Request *request, Answer *answer) {
    Worker *worker = solver->workers[0];
    RestrictedGame *root = start_restricted_game(worker, &request->lists, request->horizon);
    root->team = &solver->team;
    search_root(worker, root, request, answer);
    team_finish(&solver->team);
    worker->nodes++;
    bool finished = true;
    for (int thread = 0; thread < solver->at_work; thread++) {
        finished &= !solver->workers[thread]->stopped;
        report_work(solver->workers[thread]);
    }
    if (finished)
        write_answer(root, answer);
    return finished;
}

void solver_help(Solver *solver, int thread) { team_join(&solver->team, solver->workers[thread]); }
