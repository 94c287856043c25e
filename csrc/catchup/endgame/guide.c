#include "catchup/endgame/guide.h"

#include <math.h>

#include "catchup/nn/odds.h"
#include "catchup/rules/ranked_move.h"

static const float LN_2 = 0.693147f, MAX_COST_BITS = 50;

enum { MAX_REPLIES_EVALUATED = 512 };

float cost_of_win(int empties, float ease) {
    float bits = (float)empties - ease;
    return 1 + 1 / fast_exp(-LN_2 * (bits < 0 ? 0 : bits > MAX_COST_BITS ? MAX_COST_BITS : bits));
}

void propose(Proposals *list, Bits turn) {
    for (int i = 0; i < list->length; i++)
        if (list->at[i].turn == turn)
            return;
    if (list->length < MAX_PROPOSALS)
        list->at[list->length++] = (Proposal){.turn = turn};
}

/* Proposes the likely completions of the partial `turn`. Stones whose completions were already
 * listed are in `passed`, so that no turn is met twice. */
static void propose_completions(Proposals *list, const Net *guide, State state,
                                const Evaluation *evaluation, Bits turn, Bits passed, float least) {
    float likeliest = score_of_ranked(evaluation->ranked[0]);
    for (int i = 0; i < evaluation->moves && list->length < MAX_PROPOSALS; i++) {
        int move = move_of_ranked(evaluation->ranked[i]);
        float prior = score_of_ranked(evaluation->ranked[i]);
        if (prior < least * likeliest || (i && least >= 1))
            return;
        if (passed & bit(move))
            continue;
        Bits stone = move == END_TURN ? 0 : bit(move);
        State next = play(guide->atlas.board, state, move);
        if (next.placed) {
            Evaluation later;
            net_evaluate(guide, &next, 1, &later);
            list->evaluations++;
            propose_completions(list, guide, next, &later, turn | stone, passed,
                                least * likeliest / prior);
        } else {
            propose(list, turn | stone);
        }
        passed |= stone;
    }
}

void propose_likely(Proposals *list, const Net *guide, State state, const Evaluation *first,
                    float least) {
    propose_completions(list, guide, state, first, 0, 0, least);
}

void estimate_proposals(Proposals *list, const Net *guide, State state) {
    const Board *board = guide->atlas.board;
    for (Proposal *each = list->at; each < list->at + list->length; each++) {
        if (each->cost > 0)
            continue;
        State next = play_turn(board, state, each->turn);
        int empties = count(empty_cells(board, &next));
        Evaluation evaluation;
        evaluation.margin = 0;
        if (empties)
            net_evaluate(guide, &next, 1, &evaluation);
        list->evaluations++;
        each->ease = -evaluation.margin;
        each->cost = cost_of_win(empties, each->ease);
    }
}

typedef struct {
    const Net *guide;
    State state;
    int stride, seen, evaluations;
} Replies;

/* Over the replies that add `left` of the `later` cells to `turn`. */
static float cost_of_answers(Replies *replies, Bits turn, int left, Bits later) {
    const Board *board = replies->guide->atlas.board;
    float sum = 0;
    if (left) {
        while (later) {
            Bits stone = bit(take_lowest(&later));
            sum += cost_of_answers(replies, turn | stone, left - 1, later);
        }
        return sum;
    }
    int empties = count(empty_cells(board, &replies->state) ^ turn);
    if (replies->seen++ % replies->stride || !empties)
        return 0;
    State next = play_turn(board, replies->state, turn);
    Evaluation evaluation;
    net_evaluate(replies->guide, &next, 1, &evaluation);
    replies->evaluations++;
    return (float)replies->stride * cost_of_win(empties, fmaxf(evaluation.margin, 0));
}

void refine_proposal(Proposals *list, const Net *guide, State state, Proposal *proposal) {
    const Board *board = guide->atlas.board;
    State next = play_turn(board, state, proposal->turn);
    Bits empty = empty_cells(board, &next);
    int turns = 1;
    for (int stone = 0; stone < next.left; stone++)
        turns = turns * (count(empty) - stone) / (stone + 1);
    Replies replies = {guide, next, .stride = 1 + turns / MAX_REPLIES_EVALUATED};
    proposal->cost = 1 + REFINED_COST_FACTOR * cost_of_answers(&replies, 0, next.left, empty);
    proposal->is_refined = true;
    list->evaluations += replies.evaluations;
}
