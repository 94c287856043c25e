#include "catchup/endgame/summed_cost.h"

#include <math.h>

#include "catchup/endgame/frame.h"

enum { MAX_TURNS_EVALUATED = 512 };

typedef struct {
    const Prover *prover;
    State state;
    int stride, seen, *evaluations;
} Sum;

static float cost_of_answer(Sum *sum, Bits turn) {
    const Endgame *endgame = sum->prover->endgame;
    State next = play_turn(endgame->board, sum->state, turn);
    int empties = count(empty_cells(endgame->board, &next));
    Canonical key = table_key(sum->prover, next.mine, next.theirs, empties);
    ProofBucket *bucket = tt_bucket(&endgame->table, key.mine, key.theirs);
    if (!empties || tt_find(bucket, key.mine, key.theirs, next.left).proof == PROOF_WIN)
        return 0;
    Evaluation evaluation;
    net_evaluate(endgame->guide, &next, 1, &evaluation);
    ++*sum->evaluations;
    float cost = cost_of_win(empties, fmaxf(evaluation.margin, 0));
    return cost * cost / (cost + HALF_SHARED_COST);
}

/* Over the turns that add `left` of the `later` cells to `turn`. */
static float cost_of_answers(Sum *sum, Bits turn, int left, Bits later) {
    if (!left)
        return sum->seen++ % sum->stride ? 0 : (float)sum->stride * cost_of_answer(sum, turn);
    float total = 0;
    while (later) {
        Bits stone = bit(take_lowest(&later));
        total += cost_of_answers(sum, turn | stone, left - 1, later);
    }
    return total;
}

float summed_cost_of_loss(const Prover *prover, State state, int *evaluations) {
    Bits empty = empty_cells(prover->endgame->board, &state);
    int turns = 1;
    for (int stone = 0; stone < state.left; stone++)
        turns = turns * (count(empty) - stone) / (stone + 1);
    Sum sum = {prover, state, 1 + turns / MAX_TURNS_EVALUATED, 0, evaluations};
    return 1 + cost_of_answers(&sum, 0, state.left, empty);
}
