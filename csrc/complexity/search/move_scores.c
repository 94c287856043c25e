/* What a report needs from a solved restricted game, beyond its strategies. */
#include "complexity/search/double_oracle.h"

typedef struct {
    RestrictedGame *game;
    int side;
    const bool *wanted;
} Scoring;

static bool score_move_exactly(void *worker, void *context, int slot) {
    const Scoring *scoring = context;
    RestrictedGame *game = scoring->game;
    int side = scoring->side;
    for (int move = 0; scoring->wanted[slot] && move < game->count[!side]; move++)
        if (game->weights[!side][move])
            search_entry(worker, game, side, slot, &game->lines[!side][move], EXACT_VALUE);
    return true;
}

/* The score of the move ranked `top` among those `scored`, or -1 if there are too few. */
static Score score_to_beat(const RestrictedGame *game, int side, int top, const bool *scored) {
    Score best[SLOT_ROOM + 1];
    int count = 0;
    for (Slot slot = 0; slot < slot_count(&game->lists); slot++) {
        if (!scored[slot])
            continue;
        Score score = move_bounds(game, side, slot).upper[side];
        int rank = count;
        for (; rank && best[rank - 1] < score; rank--)
            best[rank] = best[rank - 1];
        best[rank] = score;
        count += count < top;
    }
    return count < top ? -1 : best[top - 1] + TOLERANCE * game->depth;
}

void score_moves(Worker *worker, RestrictedGame *game, int side, int top, const bool *listed) {
    int slots = slot_count(&game->lists);
    bool scored[SLOT_ROOM], all = game->depth == 1 || top > slots / 4;
    for (Slot slot = 0; slot < slots; slot++)
        scored[slot] = is_canonical_slot(&game->lists, side, slot) &&
                       (all || listed[slot] || move_bounds(game, side, slot).settled);
    Scoring scoring = {game, side, scored};
    parallel_for(game->team, worker, score_move_exactly, &scoring, slots);
    while (top && !all && !worker->stopped) {
        Score bar = score_to_beat(game, side, top, scored);
        Slot slot = find_better_move(worker, game, side, bar, scored);
        if (slot == NO_SLOT)
            break;
        scored[slot] = true;
        score_move_exactly(worker, &scoring, slot);
    }
}

static double chance_open_after(Worker *worker, const RestrictedGame *game, MatrixLine *white,
                                Slot black) {
    if (ends_game(&worker->search->rules, white->entries[black].outcome))
        return 0;
    if (game->depth == 1)
        return 1;
    Lists after;
    play_turn(&worker->search->rules, &after, &game->lists, WHITE, white->slot, black);
    Hint hint = {{0, 0}};
    Bounds bounds = solve_subgame(worker, &after, game->depth - 1, EXACT_VALUE, &hint);
    if (worker->stopped || !bounds.upper[WHITE] || !bounds.upper[BLACK])
        return 0;
    RestrictedGame *next = start_restricted_game(worker, &after, game->depth - 1);
    add_hinted_moves(worker, next, hint);
    double_oracle(worker, next, EXACT_VALUE);
    return chance_open_at_horizon(worker, next);
}

typedef struct {
    RestrictedGame *game;
    double of_line[MAX_MOVES];
} Chances;

static bool sum_chance_open_in_row(void *worker, void *context, int white) {
    Chances *chances = context;
    RestrictedGame *game = chances->game;
    for (int black = 0; game->weights[WHITE][white] && black < game->count[BLACK]; black++)
        if (game->weights[BLACK][black])
            chances->of_line[white] += game->weights[BLACK][black] *
                                       chance_open_after(worker, game, &game->lines[WHITE][white],
                                                         game->lines[BLACK][black].slot);
    return true;
}

double chance_open_at_horizon(Worker *worker, RestrictedGame *game) {
    Chances chances = {game, {0}};
    double total = 0;
    parallel_for(game->team, worker, sum_chance_open_in_row, &chances, game->count[WHITE]);
    for (int white = 0; white < game->count[WHITE]; white++)
        total += game->weights[WHITE][white] * chances.of_line[white];
    return total / ONE / ONE;
}
