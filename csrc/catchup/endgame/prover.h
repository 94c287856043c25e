/* The exact search: who wins, and with which turn.
 *
 * Every verdict comes with a zone, the cells that its proof needs, and so settles many positions at
 * once. A guide, if there is one, chooses among the winner's turns where a proof is costly.
 *
 * Threads search the same tree. Once the first turns of a position have failed, they share out the
 * rest (work_sharing.c). A thread leaves a position as soon as another has solved it.
 *
 * Tried, with no gain: dominance between cells (a stronger stone can hurt by giving the bonus),
 * skipping interchangeable cells, bridges and virtual connections (two stones cut them), separate
 * regions, sharing patterns between threads, conceding idle cells to the loser, keeping more
 * patterns, and choosing among the patterns that match. */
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
    uint64_t
        nodes_per_budget_node; /* above 1 if the budget counts simulations, which take longer */
    TranspositionTable table;
    _Alignas(64) _Atomic uint64_t claims[1 << CLAIM_INDEX_BITS]; /* positions being searched */
    _Atomic uint64_t spent[1 << SPENT_INDEX_BITS];               /* see best_first.c */
} Endgame;

/* One thread's search. It starts as all zeros, but for `endgame`. */
typedef struct {
    Endgame *endgame;
    NodeCounter counter;
    uint64_t stored;
    uint64_t give_up_at; /* the node count at which the current turn is put aside */
    bool is_parallel, uses_symmetry, is_guided, refines;
    struct GuideSampler *sampler;         /* may be NULL */
    const struct Frame *solved_elsewhere; /* the frame to unwind to, if any */
    History history[2];
    BoundsCache bounds;
    GainsCache gains;
    Patterns patterns;
} Prover;

typedef struct {
    Budget *budget;
    uint64_t nodes;   /* this thread gives up after so many */
    bool is_parallel; /* whether other threads are given the same question */
} Effort;

typedef struct {
    Proof proof;       /* unknown if the effort did not suffice; that is never stored */
    Bits winning_turn; /* with a win */
    int turns_refuted;
    Bits zone; /* that turn also wins with any other stones of the loser outside these cells */
} Solution;

/* Forgets all that this thread has learned, so that the next search is repeatable. */
void prover_clear(Prover *prover);

/* Proves who wins, and finds a winning turn. `state` must start a turn and have an empty cell.
 * `hint` is a turn to try first, or no stones. */
Solution prover_solve(Prover *prover, State state, Bits hint, Effort effort);

/* Like `prover_solve`, but quicker, as it finds no winning turn. The board may be full. */
Proof prover_decide(Prover *prover, State state, Effort effort);

#endif
