/* Looks for a move that beats the opponent's strategy, asking no more of a subgame than it must. */
#include "complexity/search/stage.h"

Bounds move_bounds(const Stage *stage, int side, Slot slot) {
    int64_t sums[2] = {ONE - 1, ONE - 1}; /* rounds up */
    bool settled = true;
    for (int move = 0; move < stage->count[!side]; move++) {
        int64_t weight = stage->weights[!side][move];
        if (weight) {
            Bounds bounds = stage->lines[!side][move].entries[slot].bounds;
            sums[WHITE] += weight * bounds.most[WHITE];
            sums[BLACK] += weight * bounds.most[BLACK];
            settled &= bounds.settled;
        }
    }
    return (Bounds){{(Score)(sums[WHITE] >> SCORE_BITS), (Score)(sums[BLACK] >> SCORE_BITS)},
                    settled};
}

Score most_of_any_move(const Stage *stage, int side) {
    Score most = 0;
    for (Slot slot = 0; slot < slot_count(&stage->lists); slot++)
        if (is_lowest(&stage->lists, side, slot))
            most = greater(most,
                           move_bounds(stage, side, slot).most[side] + bonus_of(stage, side, slot));
    return most;
}

static Score guess_for(const Entry *entry, int side) {
    Score guess = side == WHITE ? entry->guess : ONE - entry->guess;
    return lesser(greater(guess, least(entry->bounds, side)), entry->bounds.most[side]);
}

static Score move_guess(const Stage *stage, int side, Slot slot) {
    int64_t sum = 0;
    for (int move = 0; move < stage->count[!side]; move++)
        if (stage->weights[!side][move])
            sum += (int64_t)stage->weights[!side][move] *
                   guess_for(&stage->lines[!side][move].entries[slot], side);
    return (Score)(sum >> SCORE_BITS);
}

/* The room between the guesses and the target is shared among the open entries. If each stays
 * within its guess plus that share, the move is refuted without any exact value. */
bool may_beat(Worker *worker, Stage *stage, int side, Slot slot, Score target) {
    const Weight *weights = stage->weights[!side];
    Line *lines = stage->lines[!side];
    uint64_t asked[2] = {0, 0}; /* a bit for each line */
    while (!worker->stopped) {
        int64_t most = 0, at_least = 0, guessed = 0, open_weight = 0, widest = -1;
        int chosen = 0;
        for (int move = 0; move < stage->count[!side]; move++) {
            int64_t weight = weights[move];
            if (!weight)
                continue;
            const Entry *entry = &lines[move].entries[slot];
            Score guess = entry->bounds.settled ? entry->bounds.most[side] : guess_for(entry, side);
            most += weight * entry->bounds.most[side];
            at_least += weight * least(entry->bounds, side);
            guessed += weight * guess;
            if (entry->bounds.settled)
                continue;
            int64_t doubt = weight * (entry->bounds.most[side] - guess);
            open_weight += doubt ? weight : 0;
            if (doubt > widest) {
                widest = doubt;
                chosen = move;
            }
        }
        int64_t goal = (int64_t)target * ONE;
        if (most <= goal)
            return false;
        if (at_least > goal || widest < 0)
            return true;
        Question question = {side, -1};
        const Entry *entry = &lines[chosen].entries[slot];
        if (widest && !(asked[chosen / 64] >> chosen % 64 & 1)) {
            int64_t enough = guess_for(entry, side) + (goal - guessed) / open_weight;
            question.enough = enough < 0 ? -1 : (Score)(enough < ONE ? enough : ONE);
            question.enough = lesser(question.enough, entry->bounds.most[side] - 1);
        }
        asked[chosen / 64] |= 1ull << chosen % 64;
        search_entry(worker, stage, side, slot, &lines[chosen], question);
    }
    return true;
}

typedef struct {
    Stage *stage;
    int side;
    Score target;
    Slot slots[SLOT_ROOM];
    atomic_int found;
} Scan;

static bool try_move(void *worker, void *context, int item) {
    Scan *scan = context;
    Slot slot = scan->slots[item];
    Score target = scan->target - bonus_of(scan->stage, scan->side, slot);
    if (!may_beat(worker, scan->stage, scan->side, slot, target))
        return true;
    atomic_store(&scan->found, slot);
    return false;
}

/* Moves that look better than the target go first, best first. The rest keep their order, in
 * which neighbours tend to fall to the same reply. */
static int list_new_moves(Scan *scan, const bool *passed) {
    const Stage *stage = scan->stage;
    int side = scan->side, slots = slot_count(&stage->lists), promising = 0, others = 0;
    bool known[SLOT_ROOM];
    Score guesses[SLOT_ROOM];
    Slot rest[SLOT_ROOM];
    memset(known, 0, (size_t)slots);
    for (int move = 0; move < stage->count[side]; move++)
        known[stage->lines[side][move].slot] = true;
    for (Slot slot = 0; slot < slots; slot++) {
        if (known[slot] || (passed && passed[slot]) || !is_lowest(&stage->lists, side, slot))
            continue;
        Score guess = move_guess(stage, side, slot) + bonus_of(stage, side, slot);
        if (guess <= scan->target) {
            rest[others++] = slot;
            continue;
        }
        int rank = promising++;
        for (; rank && guesses[rank - 1] < guess; rank--) {
            guesses[rank] = guesses[rank - 1];
            scan->slots[rank] = scan->slots[rank - 1];
        }
        guesses[rank] = guess;
        scan->slots[rank] = slot;
    }
    memcpy(scan->slots + promising, rest, (size_t)others * sizeof *rest);
    return promising + others;
}

Slot better_move(Worker *worker, Stage *stage, int side, Score target, const bool *passed) {
    Scan scan;
    scan.stage = stage;
    scan.side = side;
    scan.target = target;
    atomic_init(&scan.found, NO_SLOT);
    crew_run(stage->crew, worker, try_move, &scan, list_new_moves(&scan, passed));
    if (stage->crew && stage->depth > 1)
        report_work(worker); /* A helper may have been stopped in the middle of a move. */
    return atomic_load(&scan.found);
}
