/* Looks for a move that beats the opponent's strategy, asking no more of a subgame than it must. */
#include "complexity/search/double_oracle.h"

Bounds move_bounds(const RestrictedGame *game, int side, Slot slot) {
    int64_t sums[2] = {ONE - 1, ONE - 1}; /* rounds up */
    bool settled = true;
    for (int move = 0; move < game->count[!side]; move++) {
        int64_t weight = game->weights[!side][move];
        if (weight) {
            Bounds bounds = game->lines[!side][move].entries[slot].bounds;
            sums[WHITE] += weight * bounds.upper[WHITE];
            sums[BLACK] += weight * bounds.upper[BLACK];
            settled &= bounds.settled;
        }
    }
    return (Bounds){{(Score)(sums[WHITE] >> SCORE_BITS), (Score)(sums[BLACK] >> SCORE_BITS)},
                    settled};
}

Score best_response_upper_bound(const RestrictedGame *game, int side) {
    Score most = 0;
    for (Slot slot = 0; slot < slot_count(&game->lists); slot++)
        if (is_canonical_slot(&game->lists, side, slot))
            most = greater(most, move_bounds(game, side, slot).upper[side]);
    return most;
}

static Score clamped_guess(const Entry *entry, int side) {
    Score guess = side == WHITE ? entry->guess : ONE - entry->guess;
    return lesser(greater(guess, lower_bound(entry->bounds, side)), entry->bounds.upper[side]);
}

static Score move_guess(const RestrictedGame *game, int side, Slot slot) {
    int64_t sum = 0;
    for (int move = 0; move < game->count[!side]; move++)
        if (game->weights[!side][move])
            sum += (int64_t)game->weights[!side][move] *
                   clamped_guess(&game->lines[!side][move].entries[slot], side);
    return (Score)(sum >> SCORE_BITS);
}

/* The room between the guesses and the target is shared among the open entries. If each stays
 * within its guess plus that share, the move is refuted without any exact value. */
bool may_beat(Worker *worker, RestrictedGame *game, int side, Slot slot, Score target) {
    const Weight *weights = game->weights[!side];
    MatrixLine *lines = game->lines[!side];
    uint64_t asked[2] = {0, 0}; /* a bit for each line */
    while (!worker->stopped) {
        int64_t most = 0, at_least = 0, guessed = 0, open_weight = 0, widest = -1;
        int chosen = 0;
        for (int move = 0; move < game->count[!side]; move++) {
            int64_t weight = weights[move];
            if (!weight)
                continue;
            const Entry *entry = &lines[move].entries[slot];
            Score guess =
                entry->bounds.settled ? entry->bounds.upper[side] : clamped_guess(entry, side);
            most += weight * entry->bounds.upper[side];
            at_least += weight * lower_bound(entry->bounds, side);
            guessed += weight * guess;
            if (entry->bounds.settled)
                continue;
            int64_t doubt = weight * (entry->bounds.upper[side] - guess);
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
        Cutoff cutoff = {side, -1};
        const Entry *entry = &lines[chosen].entries[slot];
        if (widest && !(asked[chosen / 64] >> chosen % 64 & 1)) {
            int64_t enough = clamped_guess(entry, side) + (goal - guessed) / open_weight;
            cutoff.enough = enough < 0 ? -1 : (Score)(enough < ONE ? enough : ONE);
            cutoff.enough = lesser(cutoff.enough, entry->bounds.upper[side] - 1);
        }
        asked[chosen / 64] |= 1ull << chosen % 64;
        search_entry(worker, game, side, slot, &lines[chosen], cutoff);
    }
    return true;
}

typedef struct {
    RestrictedGame *game;
    int side;
    Score target;
    Slot slots[SLOT_ROOM];
    atomic_int found;
} BetterMoveScan;

static bool record_if_better(void *worker, void *context, int item) {
    BetterMoveScan *scan = context;
    Slot slot = scan->slots[item];
    if (!may_beat(worker, scan->game, scan->side, slot, scan->target))
        return true;
    atomic_store(&scan->found, slot);
    return false;
}

/* Lists the moves outside the restricted game. Those that look better than the target go first,
 * best first. The rest keep their order, in which neighbours tend to fall to the same reply. */
static int list_new_moves(BetterMoveScan *scan, const bool *passed) {
    const RestrictedGame *game = scan->game;
    int side = scan->side, slots = slot_count(&game->lists), promising = 0, others = 0;
    bool known[SLOT_ROOM];
    Score guesses[SLOT_ROOM];
    Slot rest[SLOT_ROOM];
    memset(known, 0, (size_t)slots);
    for (int move = 0; move < game->count[side]; move++)
        known[game->lines[side][move].slot] = true;
    for (Slot slot = 0; slot < slots; slot++) {
        if (known[slot] || (passed && passed[slot]) || !is_canonical_slot(&game->lists, side, slot))
            continue;
        Score guess = move_guess(game, side, slot);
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

Slot find_better_move(Worker *worker, RestrictedGame *game, int side, Score target,
                      const bool *passed) {
    BetterMoveScan scan;
    scan.game = game;
    scan.side = side;
    scan.target = target;
    atomic_init(&scan.found, NO_SLOT);
    parallel_for(game->team, worker, record_if_better, &scan, list_new_moves(&scan, passed));
    if (game->team && game->depth > 1)
        report_work(worker); /* A helper may have been stopped in the middle of a move. */
    return atomic_load(&scan.found);
}
