/* The exact search: who wins, and with which turn.
 *
 * Every verdict comes with a zone, the cells that its proof needs, and so settles many positions at
 * once. A guide, if there is one, chooses among the winner's turns where a proof is dear.
 *
 * Threads search the same tree. Where the first turns have all failed, each leaves a turn that
 * another is in until it has tried a few more. It drops whatever it is doing under a position that
 * another has settled. */
#ifndef CATCHUP_ENDGAME_PROVER_H
#define CATCHUP_ENDGAME_PROVER_H

#include "catchup/endgame/guide.h"
#include "catchup/endgame/node_counter.h"
#include "catchup/endgame/ordering.h"
#include "catchup/endgame/patterns.h"

enum { CLAIM_INDEX_BITS = 12, SPENT_INDEX_BITS = 13 };

/* What the threads share. */
typedef struct {
    const Board *board;
    const Rings *rings;
    const Net *guide; /* may be NULL */
    TranspositionTable table;
    _Alignas(64) _Atomic uint64_t claims[1 << CLAIM_INDEX_BITS]; /* hashes of positions in hand */
    _Atomic uint64_t spent[1 << SPENT_INDEX_BITS];               /* see best_first.c */
} Endgame;

/* One thread's search. It starts as all zeros, but for `endgame`. */
typedef struct {
    Endgame *endgame;
    NodeCounter counter;
    uint64_t stored;
    uint64_t give_up_at; /* the node at which a turn in hand has become too dear */
    bool has_company, uses_symmetry, is_guided;
    struct Harvest *harvest;     /* may be NULL */
    const struct Frame *settled; /* the frame to unwind to, if any */
    Lessons lessons[2];
    BoundsCache cache;
    Patterns patterns;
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
