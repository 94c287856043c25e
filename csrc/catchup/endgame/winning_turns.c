#include "catchup/endgame/winning_turns.h"

typedef struct {
    Prover *prover;
    Effort effort;
    int wins, enough;
} WinCount;

/* Counts the turns that add `later` cells to those placed in `state`. False if effort ran out. */
static bool count_turns(WinCount *tally, State state, Bits later) {
    const Board *board = tally->prover->endgame->board;
    while (later && tally->wins < tally->enough) {
        State next = play(board, state, take_lowest(&later));
        if (next.placed) {
            if (!count_turns(tally, next, later))
                return false;
            next = end_turn(board, next);
        }
        uint64_t before = tally->prover->counter.nodes++;
        Proof proof = prover_decide(tally->prover, next, tally->effort);
        uint64_t spent = tally->prover->counter.nodes - before;
        if (!proof || spent >= tally->effort.nodes)
            return false;
        tally->effort.nodes -= spent;
        tally->wins += proof == PROOF_LOSS;
    }
    return true;
}

int count_winning_turns(Prover *prover, State state, int enough, Effort effort) {
    WinCount tally = {prover, effort, 0, enough};
    Bits empty = empty_cells(prover->endgame->board, &state);
    return count_turns(&tally, state, empty) ? tally.wins : -1;
}
