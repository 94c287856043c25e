#include "catchup/alphabeta/estimate.h"

/* Fitted by logistic regression to playout results on size 5. A point counts for more as the board
 * fills, so the sum is divided by the empty cells plus EMPTIES_OFFSET. */
enum {
    PER_SCORE = 4200,
    PER_LINKED_STONE = 3200,
    PER_LINKED_LIBERTY = 1400,
    PER_REACH = 2500,
    PER_STONE = 400,
    PER_STONE_TO_PLACE = 11600,
    FOR_THE_OPPONENTS_TURN = 14000,
    EMPTIES_OFFSET = 10,
};

static int evaluate_side(const Board *board, Bits stones, int score, Bits empty) {
    Bits beside_one = 0, beside_two = 0;
    for (Bits rest = stones; rest;) {
        Bits around = board->around[take_lowest(&rest)];
        beside_two |= beside_one & around;
        beside_one |= around;
    }
    Bits linked = largest_group(board, stones | (beside_two & empty));
    return PER_SCORE * score + PER_LINKED_STONE * count(linked & stones) +
           PER_LINKED_LIBERTY * count(with_neighbours(board, linked) & empty) +
           PER_REACH * count(largest_group(board, stones | empty)) + PER_STONE * count(stones);
}

int estimate(const Board *board, const State *state) {
    Bits empty = empty_cells(board, state);
    int lead = evaluate_side(board, state->mine, state->my_score, empty) -
               evaluate_side(board, state->theirs, state->their_score, empty) +
               PER_STONE_TO_PLACE * state->left - FOR_THE_OPPONENTS_TURN;
    int value = lead / (count(empty) + EMPTIES_OFFSET);
    return value > LARGEST_ESTIMATE    ? LARGEST_ESTIMATE
           : value < -LARGEST_ESTIMATE ? -LARGEST_ESTIMATE
                                       : value;
}
