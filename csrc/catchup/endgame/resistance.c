#include "catchup/endgame/resistance.h"

typedef struct {
    Prover *prover;
    Effort effort;
    int wins, enough;
} Census;

/* Counts the turns that add `later` cells to those placed in `state`. False if effort ran out. */
static bool count_turns(Census *census, State state, Bits later) {
    const Board *board = census->prover->endgame->board;
    while (later && census->wins < census->enough) {
        State next = play(board, state, take_lowest(&later));
        if (next.placed) {
            if (!count_turns(census, next, later))
                return false;
            next = end_turn(board, next);
        }
        uint64_t before = census->prover->counter.nodes++;
        Proof proof = prover_decide(census->prover, next, census->effort);
        uint64_t spent = census->prover->counter.nodes - before;
        if (!proof || spent >= census->effort.nodes)
            return false;
        census->effort.nodes -= spent;
        census->wins += proof == PROOF_LOSS;
    }
    return true;
}

int count_winning_turns(Prover *prover, State state, int enough, Effort effort) {
    Census census = {prover, effort, 0, enough};
    Bits empty = empty_cells(prover->endgame->board, &state);
    return count_turns(&census, state, empty) ? census.wins : -1;
}
