/* Double oracle (Bošanský et al., 2016): solve the game between a few moves, ask for a move that
 * beats that solution, add it, and repeat. When no move does, the solution holds for all. */
#include "complexity/search/double_oracle.h"
#include "complexity/matrix/matrix.h"

RestrictedGame *start_restricted_game(Worker *worker, const Lists *lists, int depth) {
    RestrictedGame *game = worker->games[depth];
    game->lists = *lists;
    game->depth = depth;
    game->count[WHITE] = game->count[BLACK] = 0;
    game->team = NULL;
    tableau_clear(&game->tableau);
    return game;
}

/* The row or column that `side` is adding. */
typedef struct {
    RestrictedGame *game;
    int side;
    MatrixLine *line;
} NewMatrixLine;

static bool guess_by_shallow_search(void *worker, void *context, int reply) {
    const NewMatrixLine *added = context;
    const RestrictedGame *game = added->game;
    Entry *entry = &added->line->entries[reply];
    if (!entry->bounds.settled && is_canonical_slot(&game->lists, !added->side, reply)) {
        Lists after;
        play_turn(&((Worker *)worker)->search->rules, &after, &game->lists, added->side,
                  added->line->slot, reply);
        Hint hint = atomic_load_explicit(&added->line->hint, memory_order_relaxed);
        entry->guess =
            midpoint(solve_subgame(worker, &after, game->depth - 2, EXACT_VALUE, &hint), WHITE);
        atomic_store_explicit(&added->line->hint, hint, memory_order_relaxed);
    }
    return !((Worker *)worker)->stopped;
}

/* Solves the entry where the new row or column crosses the opponent's `move`. */
static bool settle_crossing(void *worker, void *context, int move) {
    const NewMatrixLine *added = context;
    MatrixLine *crossing = &added->game->lines[!added->side][move];
    search_entry(worker, added->game, added->side, added->line->slot, crossing, EXACT_VALUE);
    added->line->entries[crossing->slot] = crossing->entries[added->line->slot];
    return true;
}

static void fill_row_or_column_by_replay(const Search *search, const RestrictedGame *game, int side,
                                         MatrixLine *line) {
    Entry kinds[OUTCOMES];
    for (Outcome outcome = 0; outcome < OUTCOMES; outcome++) {
        Score score = search->payoffs[WHITE].of[outcome] * PAYOFF_SCALE;
        bool known = game->depth == 1 || ends_game(&search->rules, outcome);
        kinds[outcome] =
            (Entry){known ? (Bounds){{score, ONE - score}, true} : UNKNOWN, score, outcome};
    }
    Outcome outcomes[SLOT_ROOM];
    replay_matrix_line(&search->rules, &game->lists, side, line->slot, &PLAIN_OUTCOMES, outcomes);
    for (Slot reply = 0; reply < slot_count(&game->lists); reply++)
        line->entries[reply] = kinds[outcomes[reply]];
}

/* White's payoff for a pair of moves of the restricted game. */
static double payoff(const RestrictedGame *game, int white_move, int black_move) {
    const MatrixLine *white = &game->lines[WHITE][white_move],
                     *black = &game->lines[BLACK][black_move];
    return midpoint(white->entries[black->slot].bounds, WHITE) * (1.0 / ONE);
}

void add_row_or_column(Worker *worker, RestrictedGame *game, int side, Slot slot) {
    int move = game->count[side]++, slots = slot_count(&game->lists);
    MatrixLine *line = &game->lines[side][move];
    line->slot = slot;
    line->entries = game->entries + (2 * move + side) * slots;
    Hint hint = move ? atomic_load_explicit(&line[-1].hint, memory_order_relaxed) : (Hint){{0, 0}};
    atomic_store_explicit(&line->hint, hint, memory_order_relaxed);
    game->weights[side][move] = move ? 0 : ONE;
    fill_row_or_column_by_replay(worker->search, game, side, line);

    NewMatrixLine added = {game, side, line};
    if (game->depth > 2)
        parallel_for(game->team, worker, guess_by_shallow_search, &added, slots);
    if (game->depth > 1)
        parallel_for(game->team, worker, settle_crossing, &added, game->count[!side]);
    double payoffs[MAX_MOVES];
    for (int other = 0; other < game->count[!side]; other++)
        payoffs[other] = side == WHITE ? payoff(game, move, other) : payoff(game, other, move);
    tableau_add(&game->tableau, side, payoffs);
}

void add_hinted_moves(Worker *worker, RestrictedGame *game, Hint hint) {
    for (int side = WHITE; side <= BLACK; side++)
        add_row_or_column(worker, game, side, canonical_slot(&game->lists, side, hint.slot[side]));
}

/* The root's strategies are the answer, so they come from the solver that checks its own. */
static __attribute__((noinline)) bool solve_by_regret_matching(const RestrictedGame *game,
                                                               Solution *solution) {
    float payoffs[MAX_MOVES * MAX_MOVES];
    for (int row = 0; row < game->count[WHITE]; row++)
        for (int column = 0; column < game->count[BLACK]; column++)
            payoffs[row * game->count[BLACK] + column] = (float)payoff(game, row, column);
    Matrix matrix = {{game->count[WHITE], game->count[BLACK]}, payoffs};
    return matrix_solve(&matrix, (Effort){1.0 / ONE, 2000, true}, solution);
}

/* Sets the weights to the restricted game's equilibrium. Returns White's value. */
static Score solve_restricted_game(RestrictedGame *game) {
    double probabilities[2][MAX_MOVES];
    Solution solution = {.strategy = {probabilities[WHITE], probabilities[BLACK]}};
    double value = tableau_solve(&game->tableau);
    if (game->team && solve_by_regret_matching(game, &solution))
        value = (solution.lower + solution.upper) / 2;
    else
        for (int side = WHITE; side <= BLACK; side++)
            tableau_strategy(&game->tableau, side, probabilities[side]);
    for (int side = WHITE; side <= BLACK; side++)
        to_weights(probabilities[side], game->count[side], game->weights[side]);
    return value > -2 && value < 3 ? (Score)(value * ONE) : ONE / 2;
}

Bounds double_oracle(Worker *worker, RestrictedGame *game, Cutoff cutoff) {
    const Score margin = TOLERANCE * game->depth, unproven = 4 * ONE;
    Score most[2] = {unproven, unproven};
    Weight proof[2][MAX_MOVES] = {{ONE}, {ONE}};
    bool stuck[2] = {false, false}; /* has no better move against the present weights */
    Score white_value = solve_restricted_game(game);
    Bounds bounds = UNKNOWN;
    for (int side = cutoff.side; !worker->stopped; side = !side) {
        Score value[2] = {white_value, ONE - white_value};
        for (int each = WHITE; each <= BLACK; each++)
            stuck[each] |= most[each] <= value[each] + margin;
        bounds.settled = stuck[WHITE] && stuck[BLACK];
        if (meets_cutoff(bounds, cutoff))
            break;
        if (cutoff.enough >= 0)
            side = value[cutoff.side] <= cutoff.enough ? cutoff.side : !cutoff.side;
        side = stuck[side] ? !side : side;
        Score target = value[side] + margin;
        if (side == cutoff.side && value[side] <= cutoff.enough)
            target = cutoff.enough;
        Slot slot = find_better_move(worker, game, side, target, NULL);
        if (worker->stopped)
            break;
        if (slot != NO_SLOT && game->count[side] < MAX_MOVES) {
            add_row_or_column(worker, game, side, slot);
            white_value = solve_restricted_game(game);
            stuck[WHITE] = stuck[BLACK] = false;
            continue;
        }
        stuck[side] = true;
        Score proven = best_response_upper_bound(game, side);
        if (proven < most[side]) {
            most[side] = proven;
            bounds.upper[side] = lesser(proven, ONE);
            memcpy(proof[!side], game->weights[!side], (size_t)game->count[!side] * sizeof(Weight));
        }
    }
    for (int side = WHITE; side <= BLACK; side++)
        if (most[!side] != unproven)
            memcpy(game->weights[side], proof[side], (size_t)game->count[side] * sizeof(Weight));
    return bounds;
}

Hint likeliest_moves(const RestrictedGame *game) {
    Hint hint;
    for (int side = WHITE; side <= BLACK; side++) {
        int likeliest = 0;
        for (int move = 1; move < game->count[side]; move++)
            if (game->weights[side][move] > game->weights[side][likeliest])
                likeliest = move;
        hint.slot[side] = (int16_t)game->lines[side][likeliest].slot;
    }
    return hint;
}
