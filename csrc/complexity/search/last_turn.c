/* Double oracle. Only the moves of a small game are replayed, each against all replies. Those
 * rows and columns give the best reply to any mix of the moves: a bound, and the next move. */
#include "complexity/search/last_turn.h"

typedef struct {
    LastTurn *turn;
    const Rules *rules;
    const OutcomeLabels *payoffs;
    const Lists *lists;
    int width;
} Job;

typedef struct {
    Score score;
    Slot slot;
} Reply;

static uint8_t *reply_payoffs(const Job *job, int side, int move) {
    return job->turn->lines[side] + move * job->width;
}

static void add_move(const Job *job, int side, Slot slot) {
    LastTurn *turn = job->turn;
    int move = turn->count[side]++, width = job->width;
    uint8_t *restrict line = reply_payoffs(job, side, move);
    int32_t *restrict totals = turn->totals[!side], kept = move ? -1 : 0;
    turn->slots[side][move] = slot;
    turn->lines_played++;
    replay_matrix_line(job->rules, job->lists, side, slot, &job->payoffs[!side], line);
    for (Slot reply = 0; reply < width; reply++)
        totals[reply] = (totals[reply] & kept) + line[reply];
}

static void enter_in_tableau(const Job *job, int side, int move) {
    LastTurn *turn = job->turn;
    double payoffs[MAX_MOVES];
    const uint8_t *line = reply_payoffs(job, side, move);
    for (int other = 0; other < turn->tableau.moves[!side]; other++) {
        int payoff = line[turn->slots[!side][other]];
        payoffs[other] = (side == BLACK ? payoff : WIN - payoff) * (1.0 / WIN);
    }
    tableau_add(&turn->tableau, side, payoffs);
}

/* The best reply of `side` to the opponent's `weights`. Among equals it takes the one that does
 * best against all the opponent's moves so far, and `favourite` before others. */
static Reply best_reply(const Job *job, int side, const Weight *weights, Slot favourite) {
    enum { SLOT_BITS = 10, LAST = (1 << SLOT_BITS) - 1, NEAR = WIN * TOLERANCE / 2 };
    const int32_t *totals = job->turn->totals[side];
    int width = padded_slots(job->lists);
    int32_t sums[SLOT_ROOM], most = 0, best = 0, kept = 0;
    for (int move = 0; move < job->turn->count[!side]; move++) {
        if (!weights[move])
            continue;
        const uint8_t *line = reply_payoffs(job, !side, move);
        Weight weight = weights[move];
        if (kept++)
            for (Slot slot = 0; slot < width; slot++)
                sums[slot] += weight * line[slot];
        else
            for (Slot slot = 0; slot < width; slot++)
                sums[slot] = weight * line[slot];
    }
    for (Slot slot = 0; slot < width; slot++)
        most = greater(most, sums[slot]);
    for (Slot slot = 0; slot < width; slot++) {
        int32_t rank = (2 * totals[slot] + (slot == favourite)) << SLOT_BITS | (LAST - slot);
        best = greater(best, rank & -(sums[slot] >= most - NEAR));
    }
    return (Reply){(most + WIN - 1) / WIN, LAST - (best & LAST)};
}

static bool can_add_move(const LastTurn *turn, int side, Slot slot) {
    for (int move = 0; move < turn->count[side]; move++)
        if (turn->slots[side][move] == slot)
            return false;
    return turn->count[side] < MAX_MOVES;
}

static Score best_payoff_against_first_move(const Job *job, int side) {
    const uint8_t *line = reply_payoffs(job, side, 0);
    uint8_t most = 0;
    for (Slot slot = 0; slot < padded_slots(job->lists); slot++)
        most = line[slot] > most ? line[slot] : most;
    return most * PAYOFF_SCALE;
}

Bounds solve_last_turn(LastTurn *turn, const Rules *rules, const OutcomeLabels payoffs[2],
                       const Lists *lists, Cutoff cutoff, Hint *hint) {
    const Job job = {turn, rules, payoffs, lists, padded_slots(lists)};
    const int asked = cutoff.side;
    const Hint given = *hint;
    Bounds bounds = UNKNOWN;
    turn->count[WHITE] = turn->count[BLACK] = 0;

    /* Most cutoffs are met by one move, shown to the opponent in advance. */
    add_move(&job, !asked, canonical_slot(lists, !asked, given.slot[!asked]));
    bounds.upper[asked] = best_payoff_against_first_move(&job, !asked);
    if (meets_cutoff(bounds, cutoff))
        return bounds;

    Weight weights[MAX_MOVES];
    weights[0] = ONE;
    add_move(&job, asked, best_reply(&job, asked, weights, given.slot[asked]).slot);
    tableau_clear(&turn->tableau);
    enter_in_tableau(&job, asked, 0);
    enter_in_tableau(&job, !asked, 0);
    for (;;) {
        double white_value = tableau_solve(&turn->tableau) * ONE;
        double value[2] = {white_value, ONE - white_value};
        Reply replies[2];
        for (int side = WHITE; side <= BLACK; side++) {
            double probabilities[MAX_MOVES];
            tableau_strategy(&turn->tableau, !side, probabilities);
            int likeliest = to_weights(probabilities, turn->count[!side], weights);
            replies[side] = best_reply(&job, side, weights, given.slot[side]);
            if (replies[side].score < bounds.upper[side]) {
                bounds.upper[side] = replies[side].score;
                hint->slot[!side] = (int16_t)turn->slots[!side][likeliest];
            }
        }
        bounds.settled =
            bounds.upper[WHITE] + bounds.upper[BLACK] <= ONE + 2 * TOLERANCE + turn->slack;
        if (meets_cutoff(bounds, cutoff))
            return bounds;
        int side = bounds.upper[BLACK] - value[BLACK] > bounds.upper[WHITE] - value[WHITE];
        if (!can_add_move(turn, side, replies[side].slot))
            side = !side;
        if (!can_add_move(turn, side, replies[side].slot)) {
            bounds.settled = true;
            return bounds;
        }
        add_move(&job, side, replies[side].slot);
        enter_in_tableau(&job, side, turn->count[side] - 1);
    }
}
