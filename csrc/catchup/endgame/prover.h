/* The exact search: who wins, and with which turn.
 *
 * Every verdict comes with a zone, the empty cells that its proof needs. Once a turn is refuted, so
 * is each longer turn whose further stones all lie outside the refutation's zone.
 *
 * Threads search the same tree. Where the first turns have all failed, each leaves a turn that
 * another is in until it has tried a few more. It drops whatever it is doing under a position that
 * another has settled. */
#ifndef CATCHUP_ENDGAME_PROVER_H
#define CATCHUP_ENDGAME_PROVER_H

#include "catchup/endgame/node_counter.h"
#include "catchup/endgame/ordering.h"
#include "catchup/endgame/transposition_table.h"

enum { CLAIM_INDEX_BITS = 12 };

/* What the threads share. */
typedef struct {
    const Board *board;
    const Rings *rings;
    TranspositionTable table;
    _Alignas(64) _Atomic uint64_t claims[1 << CLAIM_INDEX_BITS]; /* hashes of positions in hand */
} Endgame;

/* One thread's search. It starts as all zeros, but for `endgame`. */
typedef struct {
    Endgame *endgame;
    NodeCounter counter;
    uint64_t stored;
    bool has_company, uses_symmetry;
    const struct Frame *settled; /* the frame to unwind to, if any */
    Lessons lessons[2];
    BoundsCache cache;
} Prover;

typedef struct {
    Budget *budget;
    uint64_t nodes;   /* this thread gives up after so many */
    bool counted;     /* whether they count as the budget's nodes */
    bool has_company; /* whether other threads are given the same question */
} Effort;

typedef struct {
    Proof proof;       /* unknown if the effort did not suffice; that is never stored */
    Bits winning_turn; /* with a win */
    int turns_refuted;
} Solution;

void prover_forget(Prover *prover);

/* `state` starts a turn, and has an empty cell. `hint` is a turn to try first, or no stones. */
Solution prover_solve(Prover *prover, State state, Bits hint, Effort effort);

/* Quicker, as it names no turn. The board may be full. */
Proof prover_decide(Prover *prover, State state, Effort effort);

#endif
