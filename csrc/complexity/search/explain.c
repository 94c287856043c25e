/* What a report needs from a solved stage, beyond its strategies. */
#include "complexity/search/stage.h"

typedef struct {
    Stage *stage;
    int side;
    const bool *wanted;
} Scoring;

static bool settle_move(void *worker, void *context, int slot) {
    const Scoring *scoring = context;
    Stage *stage = scoring->stage;
    int side = scoring->side;
    for (int move = 0; scoring->wanted[slot] && move < stage->count[!side]; move++)
        if (stage->weights[!side][move])
            search_entry(worker, stage, side, slot, &stage->lines[!side][move], EXACT_VALUE);
    return true;
}

/* The score of the move ranked `top` among those `scored`, or -1 if there are too few. */
static Score score_to_beat(const Stage *stage, int side, int top, const bool *scored) {
    Score best[SLOT_ROOM + 1];
    int count = 0;
    for (Slot slot = 0; slot < slot_count(&stage->lists); slot++) {
        if (!scored[slot])
            continue;
        Score score = move_bounds(stage, side, slot).most[side];
        int rank = count;
        for (; rank && best[rank - 1] < score; rank--)
            best[rank] = best[rank - 1];
        best[rank] = score;
        count += count < top;
    }
    return count < top ? -1 : best[top - 1] + TOLERANCE * stage->depth;
}

void score_moves(Worker *worker, Stage *stage, int side, int top, const bool *listed) {
    int slots = slot_count(&stage->lists);
    bool scored[SLOT_ROOM], all = stage->depth == 1 || top > slots / 4;
    for (Slot slot = 0; slot < slots; slot++)
        scored[slot] = is_lowest(&stage->lists, side, slot) &&
                       (all || listed[slot] || move_bounds(stage, side, slot).settled);
    Scoring scoring = {stage, side, scored};
    crew_run(stage->crew, worker, settle_move, &scoring, slots);
    while (top && !all && !worker->stopped) {
        Score bar = score_to_beat(stage, side, top, scored);
        Slot slot = better_move(worker, stage, side, bar, scored);
        if (slot == NO_SLOT)
            break;
        scored[slot] = true;
        settle_move(worker, &scoring, slot);
    }
}

static double chance_open_after(Worker *worker, const Stage *stage, Line *white, Slot black) {
    if (ends_game(&worker->search->rules, white->entries[black].outcome))
        return 0;
    if (stage->depth == 1)
        return 1;
    Lists after;
    play_turn(&after, &stage->lists, WHITE, white->slot, black);
    Hint hint = {{0, 0}};
    Bounds bounds = solve_subgame(worker, &after, stage->depth - 1, EXACT_VALUE, &hint);
    if (worker->stopped || !bounds.most[WHITE] || !bounds.most[BLACK])
        return 0;
    Stage *next = open_stage(worker, &after, stage->depth - 1);
    add_first_lines(worker, next, hint);
    solve_stage(worker, next, EXACT_VALUE);
    return chance_open(worker, next);
}

typedef struct {
    Stage *stage;
    double of_line[MAX_MOVES];
} Chances;

static bool weigh_line(void *worker, void *context, int white) {
    Chances *chances = context;
    Stage *stage = chances->stage;
    for (int black = 0; stage->weights[WHITE][white] && black < stage->count[BLACK]; black++)
        if (stage->weights[BLACK][black])
            chances->of_line[white] += stage->weights[BLACK][black] *
                                       chance_open_after(worker, stage, &stage->lines[WHITE][white],
                                                         stage->lines[BLACK][black].slot);
    return true;
}

double chance_open(Worker *worker, Stage *stage) {
    Chances chances = {stage, {0}};
    double total = 0;
    crew_run(stage->crew, worker, weigh_line, &chances, stage->count[WHITE]);
    for (int white = 0; white < stage->count[WHITE]; white++)
        total += stage->weights[WHITE][white] * chances.of_line[white];
    return total / ONE / ONE;
}
