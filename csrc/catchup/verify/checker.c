#include "catchup/verify/checker.h"

static int count_cells(Cells cells) {
    return __builtin_popcountll((uint64_t)cells) + __builtin_popcountll((uint64_t)(cells >> 64));
}

static int first_cell(Cells cells) {
    return (uint64_t)cells ? __builtin_ctzll((uint64_t)cells)
                           : 64 + __builtin_ctzll((uint64_t)(cells >> 64));
}

static uint64_t hash_of(Cells cells, uint64_t seed) {
    uint64_t hash = ((uint64_t)cells ^ seed) * 0xff51afd7ed558ccd;
    return (hash ^ hash >> 32 ^ (uint64_t)(cells >> 64)) * 0xc4ceb9fe1a85ec53;
}

/* Counts the groups of each size, and returns the largest size. */
static int count_groups(const Checker *checker, Cells stones, uint8_t groups[CHECKER_CELLS + 1]) {
    int largest = 0;
    while (stones) {
        int size = 0;
        for (Cells due = stones & -stones; due; size++) {
            int cell = first_cell(due);
            stones ^= (Cells)1 << cell;
            due = (due | checker->neighbours[cell]) & stones;
        }
        groups[size]++;
        largest = size > largest ? size : largest;
    }
    return largest;
}

static CheckerSide cached_side(Checker *checker, Cells stones) {
    CheckerSide *side = &checker->sides[hash_of(stones, 0) >> (64 - CHECKER_SIDE_BITS)];
    if (side->stones != stones || !side->score) {
        uint8_t mine[CHECKER_CELLS + 1] = {0}, theirs[CHECKER_CELLS + 1] = {0};
        int largest = count_groups(checker, stones, mine);
        int bound = count_groups(checker, checker->board ^ stones, theirs);
        /* The largest size of which one side has more groups decides. The board's cells are odd in
         * number, so there is one. */
        int size = largest > bound ? largest : bound;
        while (mine[size] == theirs[size])
            size--;
        *side = (CheckerSide){stones, (uint8_t)(largest ? largest : 1), (uint8_t)bound,
                              mine[size] > theirs[size]};
    }
    return *side;
}

static bool gives_bonus(CheckerRules rules, int before, int mine, int theirs) {
    if (rules == CHECKER_CLASSIC)
        return mine > before && mine > theirs;
    return (mine > before && mine >= theirs) || (rules == CHECKER_LEAD && mine > theirs);
}

/* The mover's result if the turn ends here. */
static int result_of_ending_turn(Checker *checker, CheckerPosition at) {
    int mine = cached_side(checker, at.mine).score, theirs = cached_side(checker, at.theirs).score;
    int stones = gives_bonus(checker->rules, at.score_before, mine, theirs) ? 3 : 2;
    return -checker_solve(checker, (CheckerPosition){at.theirs, at.mine, (uint8_t)stones, 0});
}

/* How much a stone on `cell` would help the side with `stones`. It only orders the search. */
static int ordering_score(Checker *checker, Cells stones, int cell) {
    CheckerSide side = cached_side(checker, stones | (Cells)1 << cell);
    return 2 * side.score - side.rival_bound;
}

static int search_moves(Checker *checker, CheckerPosition at) {
    int cells[CHECKER_CELLS], priorities[CHECKER_CELLS], length = 0;
    Cells empty = checker->board ^ at.mine ^ at.theirs;
    for (Cells rest = empty; rest; rest &= rest - 1, length++) {
        int cell = first_cell(rest), place = length;
        int priority = 2 * (ordering_score(checker, at.mine, cell) +
                            ordering_score(checker, at.theirs, cell)) +
                       count_cells(checker->neighbours[cell] & empty);
        for (; place && priorities[place - 1] < priority; place--) {
            cells[place] = cells[place - 1];
            priorities[place] = priorities[place - 1];
        }
        cells[place] = cell;
        priorities[place] = priority;
    }
    uint8_t score_before = at.score_before ? at.score_before : cached_side(checker, at.mine).score;
    for (int i = 0; i < length; i++) {
        CheckerPosition next = {at.mine | (Cells)1 << cells[i], at.theirs,
                                (uint8_t)(at.stones_left - 1), score_before};
        int result =
            next.stones_left ? checker_solve(checker, next) : result_of_ending_turn(checker, next);
        if (result >= 0)
            return result;
    }
    return at.score_before ? result_of_ending_turn(checker, at) : -1;
}

int checker_solve(Checker *checker, CheckerPosition at) {
    if (cached_side(checker, at.mine).has_won)
        return 1;
    if (cached_side(checker, at.theirs).has_won)
        return -1;
    uint64_t hash = hash_of(at.mine, hash_of(at.theirs, 4u * at.score_before + at.stones_left));
    uint64_t slot = hash >> (64 - CHECKER_RESULT_BITS);
    CheckerPosition known = checker->results[slot].position;
    if (known.mine == at.mine && known.theirs == at.theirs && known.stones_left == at.stones_left &&
        known.score_before == at.score_before)
        return checker->results[slot].result;
    int result = --checker->nodes_left < 0 ? 0 : search_moves(checker, at);
    if (result) {
        checker->results[slot].position = at;
        checker->results[slot].result = result;
    }
    return result;
}
