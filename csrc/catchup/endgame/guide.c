#include "catchup/endgame/guide.h"

#include <math.h>

#include "catchup/nn/odds.h"
#include "catchup/rules/ranked_move.h"

static const float LN_2 = 0.693147f, MAX_COST_BITS = 50;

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
