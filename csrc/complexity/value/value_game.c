#include "complexity/value/value_game.h"

#include <math.h>

enum { NODES_PER_REPORT = 16, ITERATIONS = 160, FINAL_ITERATIONS = 1000 };
static const float TOLERATED_GAIN = 0.001f, MIN_PROBABILITY = 0.004f;
/* Before any evaluation, a guess is taken to be off by about this much. */
static const float PRIOR_ERROR = 0.1f;
/* The mean correction starts as that of so many entries which needed none. */
static const float PRIOR_CORRECTIONS = 2;
/* Against random moves an open game is mostly won, so a draw throws much away. */
static const float EDGE_OVER_RANDOM = 0.35f;

static float for_side(int side, float value) { return side == WHITE ? value : 1 - value; }

void report_nodes(ValueWorker *worker) {
    worker->stopped |= !budget_spend(worker->budget, worker->nodes);
    uint64_t left = budget_nodes_left(worker->budget);
    worker->nodes_allowed = left < NODES_PER_REPORT ? left : NODES_PER_REPORT;
    worker->nodes = 0;
}

void game_init(ValueGame *game, const Rules *rules, const Lists *lists, Style style) {
    MatrixEntry kinds[OUTCOMES];
    float against_random[2][OUTCOMES];
    bool is_last = turns_left(rules, lists) == 1;
    for (Outcome outcome = 0; outcome < OUTCOMES; outcome++) {
        bool is_final = is_last || ends_game(rules, outcome);
        bool is_drawn = is_final && !tanks_left(outcome, WHITE) == !tanks_left(outcome, BLACK);
        kinds[outcome] =
            (MatrixEntry){is_drawn ? style.draw : (float)ROUGH_PAYOFFS.of[outcome] / WIN,
                          is_final ? FINAL : GUESSED};
        for (int side = WHITE; side <= BLACK; side++)
            against_random[side][outcome] =
                for_side(side, kinds[outcome].value) + (is_final ? 0 : EDGE_OVER_RANDOM);
    }
    game->lists = *lists;
    game->style = style;
    game->errors = (Errors){0, 1};
    game->squared_errors = PRIOR_ERROR * PRIOR_ERROR;
    game->corrections = (Errors){0, PRIOR_CORRECTIONS};
    game->shift = 0;
    game->value = 0.5f;
    for (int side = WHITE; side <= BLACK; side++) {
        SideMoves *moves = &game->moves[side];
        size_t count = (size_t)(game->count = distinct_moves(lists, side, moves->slots));
        memset(moves->bonus, 0, count * sizeof *moves->bonus);
        memset(moves->errors, 0, count * sizeof *moves->errors);
        memset(moves->is_member, 0, count);
        moves->free_share = 1;
        game->restricted[side].count = 0;
    }
    replay_matrix(rules, lists, game->outcomes);
    SideMoves *white = &game->moves[WHITE], *black = &game->moves[BLACK];
    for (int row = 0; row < game->count; row++) {
        const Outcome *outcomes = game->outcomes + white->slots[row] * slot_count(lists);
        MatrixEntry *cells = entry_of(game, WHITE, row, 0);
        for (int column = 0; column < game->count; column++) {
            Outcome outcome = outcomes[black->slots[column]];
            cells[column] = kinds[outcome];
            white->bonus[row] += against_random[WHITE][outcome];
            black->bonus[column] += against_random[BLACK][outcome];
        }
    }
    for (int side = WHITE; side <= BLACK; side++) {
        SideMoves *moves = &game->moves[side];
        moves->first = 0;
        for (int move = 1; move < game->count; move++)
            moves->first = moves->bonus[move] > moves->bonus[moves->first] ? move : moves->first;
        for (int move = 0; move < game->count; move++)
            moves->bonus[move] *= style.lean[side] / (float)game->count;
    }
}

void lists_after_moves(const ValueGame *game, const Rules *rules, int white, int black,
                       Lists *after) {
    play_turn(rules, after, &game->lists, WHITE, game->moves[WHITE].slots[white],
              game->moves[BLACK].slots[black]);
}

static void note_error(Errors *errors, float error) {
    errors->sum += error;
    errors->count++;
}

static bool may_evaluate(ValueWorker *worker) {
    if (!worker->stopped && worker->nodes >= worker->nodes_allowed)
        report_nodes(worker);
    return !worker->stopped;
}

static float cached_value(ValueWorker *worker, const Lists *lists) {
    uint64_t key = lists_key(lists, (uint64_t)(lists->closed + 1) << 8);
    CachedValue *cached = &worker->cache[key >> (64 - VALUE_CACHE_BITS)];
    if (cached->key != key)
        *cached = (CachedValue){key, evaluate(&worker->evaluator, lists)};
    return cached->value;
}

static void evaluate_entry(ValueWorker *worker, ValueGame *game, int side, int own, int other) {
    MatrixEntry *cell = entry_of(game, side, own, other);
    if (cell->depth != GUESSED || !may_evaluate(worker))
        return;
    const Rules *rules = worker->evaluator.rules;
    Lists after;
    lists_after_moves(game, rules, side == WHITE ? own : other, side == WHITE ? other : own,
                      &after);
    float value = cached_value(worker, &after), error = value - cell->value;
    worker->nodes++;
    bool is_known = value == 0 || value == 1 || turns_left(rules, &after) == 1;
    *cell = (MatrixEntry){value, is_known ? FINAL : EVALUATED};
    note_error(&game->moves[side].errors[own], error);
    note_error(&game->moves[!side].errors[other], error);
    note_error(&game->errors, error);
    game->squared_errors += error * error;
}

/* White's value for an entry. A guess is corrected by the mean errors of its row and column. */
static float entry_value(const ValueGame *game, int side, int own, int other) {
    const MatrixEntry *cell = entry_of(game, side, own, other);
    if (cell->depth > EVALUATED)
        return cell->value;
    if (cell->depth == EVALUATED)
        return fminf(fmaxf(cell->value + game->shift, 0.004f), 0.996f);
    Errors row = game->moves[side].errors[own], column = game->moves[!side].errors[other];
    float mean = game->errors.sum / game->errors.count;
    float guess = cell->value + (row.sum + mean) / (row.count + 1) +
                  (column.sum + mean) / (column.count + 1) - mean + game->shift;
    return guess > 0.98f ? 0.98f : guess > 0.02f ? guess : 0.02f;
}

void game_correct(ValueGame *game, int white, int black, float value, int depth) {
    MatrixEntry *cell = entry_of(game, WHITE, white, black);
    if (cell->depth == EVALUATED) {
        note_error(&game->corrections, value - cell->value);
        game->shift = game->corrections.sum / game->corrections.count;
    }
    *cell = (MatrixEntry){value, (uint8_t)depth};
}

void game_add_member(ValueGame *game, int side, int move, float forced) {
    SideMoves *moves = &game->moves[side];
    int member = game->restricted[side].count++;
    moves->is_member[move] = true;
    moves->members[member] = move;
    moves->strategy[member] = moves->forced[member] = forced;
    moves->free_share -= forced;
}

static void set_strategy(SideMoves *moves, const MatrixSide *solved) {
    float total = 0;
    for (int member = 0; member < solved->count; member++)
        total += moves->strategy[member] =
            solved->strategy[member] >= MIN_PROBABILITY ? solved->strategy[member] : 0;
    for (int member = 0; member < solved->count; member++)
        moves->strategy[member] =
            moves->forced[member] + moves->free_share * moves->strategy[member] / total;
}

/* Solves the game between the members, with their entries as they stand. */
static void solve_members(ValueGame *game, int iterations) {
    for (int side = WHITE; side <= BLACK; side++) {
        MatrixSide *matrix = &game->restricted[side];
        const SideMoves *own = &game->moves[side], *other = &game->moves[!side];
        for (int member = 0; member < matrix->count; member++) {
            matrix->base[member] = own->bonus[own->members[member]];
            for (int reply = 0; reply < game->restricted[!side].count; reply++) {
                float gain = for_side(
                    side, entry_value(game, side, own->members[member], other->members[reply]));
                matrix->gains[reply][member] = other->free_share * gain;
                matrix->base[member] += other->forced[reply] * gain;
            }
        }
    }
    /* Where the game is nearly decided, small differences matter more. */
    float spread = game->style.spread * (0.1f + 3.6f * game->value * (1 - game->value));
    solve_regularised(game->restricted, spread, TOLERATED_GAIN * ITERATIONS / (float)iterations,
                      iterations);
    for (int side = WHITE; side <= BLACK; side++)
        set_strategy(&game->moves[side], &game->restricted[side]);
    const SideMoves *white = &game->moves[WHITE], *black = &game->moves[BLACK];
    game->value = 0;
    for (int row = 0; row < game->restricted[WHITE].count; row++)
        for (int column = 0; white->strategy[row] && column < game->restricted[BLACK].count;
             column++)
            game->value += white->strategy[row] * black->strategy[column] *
                           entry_value(game, WHITE, white->members[row], black->members[column]);
}

void evaluate_move(ValueWorker *worker, ValueGame *game, int side, int move) {
    const SideMoves *other = &game->moves[!side];
    for (int reply = 0; reply < game->restricted[!side].count; reply++)
        if (other->strategy[reply])
            evaluate_entry(worker, game, side, move, other->members[reply]);
}

/* Evaluates the entries that the solution plays. False if none was left to evaluate. */
static bool evaluate_support(ValueWorker *worker, ValueGame *game) {
    const SideMoves *white = &game->moves[WHITE];
    float before = game->errors.count;
    for (int member = 0; member < game->restricted[WHITE].count; member++)
        if (white->strategy[member])
            evaluate_move(worker, game, WHITE, white->members[member]);
    return game->errors.count > before;
}

typedef struct {
    float hope;   /* the move's utility, if its guesses are too low by `doubt` standard errors */
    int heaviest; /* the likeliest reply whose entry is a guess, or -1 */
} Prospect;

static Prospect prospect_of(const ValueGame *game, int side, int move, float doubt) {
    const SideMoves *other = &game->moves[!side];
    float value = 0, guessed = 0, squares = 0, most = 0;
    int heaviest = -1;
    for (int reply = 0; reply < game->restricted[!side].count; reply++) {
        float odds = other->strategy[reply];
        if (!odds)
            continue;
        value += odds * entry_value(game, side, move, other->members[reply]);
        if (entry_of(game, side, move, other->members[reply])->depth != GUESSED)
            continue;
        guessed += odds;
        squares += odds * odds;
        heaviest = odds > most ? other->members[reply] : heaviest;
        most = odds > most ? odds : most;
    }
    const SideMoves *own = &game->moves[side];
    float variance = guessed * guessed / (own->errors[move].count + 1) + squares;
    return (Prospect){for_side(side, value) + own->bonus[move] + doubt * sqrtf(variance), heaviest};
}

/* Evaluates entries of the most hopeful move until some move is known to beat the side's level,
 * and makes that a member. False if no move does, and no member's entries have changed. */
static bool add_best_response(ValueWorker *worker, ValueGame *game, int side) {
    SideMoves *own = &game->moves[side];
    if (own->free_share < MIN_PROBABILITY || game->restricted[side].count == MAX_MOVES)
        return false;
    float mean = game->errors.sum / game->errors.count;
    float variance = game->squared_errors / game->errors.count - mean * mean;
    float doubt = may_evaluate(worker) ? game->style.optimism * sqrtf(fabsf(variance) / 2) : 0;
    float bar = game->restricted[side].level + 2 * TOLERATED_GAIN;
    Prospect prospects[SLOT_ROOM];
    for (int move = 0; move < game->count; move++) {
        prospects[move] = prospect_of(game, side, move, doubt);
        if (own->is_member[move] && (prospects[move].heaviest < 0 || worker->stopped))
            prospects[move].hope = -INFINITY;
    }
    for (;;) {
        int best = 0;
        for (int move = 1; move < game->count; move++)
            best = prospects[move].hope > prospects[best].hope ? move : best;
        if (!(prospects[best].hope > bar))
            return false;
        if (prospects[best].heaviest < 0 || worker->stopped) {
            if (!own->is_member[best])
                game_add_member(game, side, best, 0);
            return true;
        }
        if (!may_evaluate(worker))
            return true;
        evaluate_entry(worker, game, side, best, prospects[best].heaviest);
        prospects[best] = prospect_of(game, side, best, doubt);
    }
}

void game_solve(ValueWorker *worker, ValueGame *game) {
    for (int side = WHITE; side <= BLACK; side++)
        if (!game->restricted[side].count)
            game_add_member(game, side, game->moves[side].first, 0);
    for (bool changed = true; changed;) {
        solve_members(game, ITERATIONS);
        changed = evaluate_support(worker, game);
        for (int side = WHITE; side <= BLACK; side++)
            changed |= add_best_response(worker, game, side);
    }
    if (!game->style.is_rough)
        solve_members(game, FINAL_ITERATIONS);
}

float move_value(const ValueGame *game, int side, int move) {
    const SideMoves *other = &game->moves[!side];
    float value = 0;
    for (int reply = 0; reply < game->restricted[!side].count; reply++)
        value += other->strategy[reply] * entry_value(game, side, move, other->members[reply]);
    return value;
}
