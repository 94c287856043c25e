/* Double oracle (Bošanský et al., 2016): solve the game between a few moves, ask for a move that
 * beats that solution, add it, and repeat. When no move does, the solution holds for all. */
#include "complexity/search/stage.h"
#include "complexity/matrix/matrix.h"

Stage *open_stage(Worker *worker, const Lists *lists, int depth) {
    Stage *stage = worker->stages[depth];
    stage->lists = *lists;
    stage->depth = depth;
    stage->count[WHITE] = stage->count[BLACK] = 0;
    stage->crew = NULL;
    stage->bonus[WHITE] = stage->bonus[BLACK] = NULL;
    tableau_clear(&stage->tableau);
    return stage;
}

/* The line that `side` is adding. */
typedef struct {
    Stage *stage;
    int side;
    Line *line;
} Addition;

static bool guess_entry(void *worker, void *context, int reply) {
    const Addition *added = context;
    const Stage *stage = added->stage;
    Entry *entry = &added->line->entries[reply];
    if (!entry->bounds.settled && is_lowest(&stage->lists, !added->side, reply)) {
        Lists after;
        play_turn(&after, &stage->lists, added->side, added->line->slot, reply);
        Hint hint = atomic_load_explicit(&added->line->hint, memory_order_relaxed);
        entry->guess =
            middle(solve_subgame(worker, &after, stage->depth - 2, EXACT_VALUE, &hint), WHITE);
        atomic_store_explicit(&added->line->hint, hint, memory_order_relaxed);
    }
    return !((Worker *)worker)->stopped;
}

/* Settles the entry where the new line crosses one of the opponent's. */
static bool settle_crossing(void *worker, void *context, int move) {
    const Addition *added = context;
    Line *crossing = &added->stage->lines[!added->side][move];
    search_entry(worker, added->stage, added->side, added->line->slot, crossing, EXACT_VALUE);
    added->line->entries[crossing->slot] = crossing->entries[added->line->slot];
    return true;
}

static void replay_entries(const Search *search, const Stage *stage, int side, Line *line) {
    Entry kinds[OUTCOMES];
    for (Outcome outcome = 0; outcome < OUTCOMES; outcome++) {
        Score score = search->payoffs[WHITE].of[outcome] * PAYOFF_SCALE;
        bool known = stage->depth == 1 || ends_game(&search->rules, outcome);
        kinds[outcome] =
            (Entry){known ? (Bounds){{score, ONE - score}, true} : UNKNOWN, score, outcome};
    }
    Outcome outcomes[SLOT_ROOM];
    replay_line(&search->rules, &stage->lists, side, line->slot, &PLAIN_OUTCOMES, outcomes);
    for (Slot reply = 0; reply < slot_count(&stage->lists); reply++)
        line->entries[reply] = kinds[outcomes[reply]];
}

/* White's payoff in the game between the lines. */
static double payoff(const Stage *stage, int white_move, int black_move) {
    const Line *white = &stage->lines[WHITE][white_move], *black = &stage->lines[BLACK][black_move];
    Score score = middle(white->entries[black->slot].bounds, WHITE);
    return (score + bonus_of(stage, WHITE, white->slot) - bonus_of(stage, BLACK, black->slot)) *
           (1.0 / ONE);
}

void add_line(Worker *worker, Stage *stage, int side, Slot slot) {
    int move = stage->count[side]++, slots = slot_count(&stage->lists);
    Line *line = &stage->lines[side][move];
    line->slot = slot;
    line->entries = stage->entries + (2 * move + side) * slots;
    Hint hint = move ? atomic_load_explicit(&line[-1].hint, memory_order_relaxed) : (Hint){{0, 0}};
    atomic_store_explicit(&line->hint, hint, memory_order_relaxed);
    stage->weights[side][move] = move ? 0 : ONE;
    replay_entries(worker->search, stage, side, line);

    Addition added = {stage, side, line};
    if (stage->depth > 2)
        crew_run(stage->crew, worker, guess_entry, &added, slots);
    if (stage->depth > 1)
        crew_run(stage->crew, worker, settle_crossing, &added, stage->count[!side]);
    double payoffs[MAX_MOVES];
    for (int other = 0; other < stage->count[!side]; other++)
        payoffs[other] = side == WHITE ? payoff(stage, move, other) : payoff(stage, other, move);
    tableau_add(&stage->tableau, side, payoffs);
}

void add_first_lines(Worker *worker, Stage *stage, Hint hint) {
    for (int side = WHITE; side <= BLACK; side++)
        add_line(worker, stage, side, lowest_slot(&stage->lists, side, hint.slot[side]));
}

/* The root's strategies are the answer, so they come from the solver that checks its own. */
static __attribute__((noinline)) bool match_lines(const Stage *stage, Solution *solution) {
    float payoffs[MAX_MOVES * MAX_MOVES];
    for (int row = 0; row < stage->count[WHITE]; row++)
        for (int column = 0; column < stage->count[BLACK]; column++)
            payoffs[row * stage->count[BLACK] + column] = (float)payoff(stage, row, column);
    Matrix matrix = {{stage->count[WHITE], stage->count[BLACK]}, payoffs};
    return matrix_solve(&matrix, (Effort){1.0 / ONE, 2000, true}, solution);
}

/* Sets the weights to the solution of the game between the lines. Returns White's value. */
static Score solve_lines(Stage *stage) {
    double probabilities[2][MAX_MOVES];
    Solution solution = {.strategy = {probabilities[WHITE], probabilities[BLACK]}};
    double value = tableau_solve(&stage->tableau);
    if (stage->crew && match_lines(stage, &solution))
        value = (solution.lower + solution.upper) / 2;
    else
        for (int side = WHITE; side <= BLACK; side++)
            tableau_strategy(&stage->tableau, side, probabilities[side]);
    for (int side = WHITE; side <= BLACK; side++)
        to_weights(probabilities[side], stage->count[side], stage->weights[side]);
    return value > -2 && value < 3 ? (Score)(value * ONE) : ONE / 2;
}

static Score mean_bonus(const Stage *stage, int side) {
    int64_t total = 0;
    for (int move = 0; stage->bonus[side] && move < stage->count[side]; move++)
        total +=
            (int64_t)stage->weights[side][move] * stage->bonus[side][stage->lines[side][move].slot];
    return (Score)(total / ONE);
}

Bounds solve_stage(Worker *worker, Stage *stage, Question question) {
    const Score margin = TOLERANCE * stage->depth, unproven = 4 * ONE;
    Score most[2] = {unproven, unproven}; /* bonuses included */
    Weight proof[2][MAX_MOVES] = {{ONE}, {ONE}};
    bool stuck[2] = {false, false}; /* has no better move against the present weights */
    Score white_value = solve_lines(stage);
    Bounds bounds = UNKNOWN;
    for (int side = question.side; !worker->stopped; side = !side) {
        Score value[2] = {white_value, ONE - white_value};
        for (int each = WHITE; each <= BLACK; each++)
            stuck[each] |= most[each] <= value[each] + margin;
        bounds.settled = stuck[WHITE] && stuck[BLACK];
        if (answers(bounds, question))
            break;
        if (question.enough >= 0)
            side = value[question.side] <= question.enough ? question.side : !question.side;
        side = stuck[side] ? !side : side;
        Score target = value[side] + margin, offset = mean_bonus(stage, !side);
        if (side == question.side && value[side] <= question.enough)
            target = question.enough;
        Slot slot = better_move(worker, stage, side, target + offset, NULL);
        if (worker->stopped)
            break;
        if (slot != NO_SLOT && stage->count[side] < MAX_MOVES) {
            add_line(worker, stage, side, slot);
            white_value = solve_lines(stage);
            stuck[WHITE] = stuck[BLACK] = false;
            continue;
        }
        stuck[side] = true;
        Score proven = most_of_any_move(stage, side) - offset;
        if (proven < most[side]) {
            most[side] = proven;
            bounds.most[side] = lesser(proven, ONE);
            memcpy(proof[!side], stage->weights[!side],
                   (size_t)stage->count[!side] * sizeof(Weight));
        }
    }
    for (int side = WHITE; side <= BLACK; side++)
        if (most[!side] != unproven)
            memcpy(stage->weights[side], proof[side], (size_t)stage->count[side] * sizeof(Weight));
    return bounds;
}

Hint likeliest_moves(const Stage *stage) {
    Hint hint;
    for (int side = WHITE; side <= BLACK; side++) {
        int likeliest = 0;
        for (int move = 1; move < stage->count[side]; move++)
            if (stage->weights[side][move] > stage->weights[side][likeliest])
                likeliest = move;
        hint.slot[side] = (int16_t)stage->lines[side][likeliest].slot;
    }
    return hint;
}
