/* The stack frame of the exact search: one position, and what its turns have shown so far. */
#ifndef CATCHUP_ENDGAME_FRAME_H
#define CATCHUP_ENDGAME_FRAME_H

#include "catchup/endgame/prover.h"
#include "catchup/endgame/refutations.h"
#include "catchup/rules/symmetry.h"

enum { MAX_POSTPONED = 32 };
/* Mirror images are one in the table where the root is symmetric, and always in large proofs. */
enum { SYMMETRY_MIN_EMPTIES = 10, ALWAYS_SYMMETRY_MIN_EMPTIES = 24 };
/* A search with less effort than this does not refine the guide's costs. */
enum { MIN_EFFORT_TO_REFINE = 100000 };

/* The `try_` functions return true to end the frame: it is then won, or aborted with a verdict
 * that is still unknown. */
typedef struct Frame {
    struct Frame *parent;
    const GroupBounds *me, *them;
    Bits empty, hint;
    int stones, side;
    bool shared; /* whether threads share out its turns */
    Canonical key;
    ProofBucket *bucket;
    History *history;
    bool is_all_node; /* whether every turn is likely to fail */
    bool expects_win; /* whether the guide expects the current turn to win */

    Verdict verdict;
    Bits killer; /* the opponent's reply that refuted the last turn */
    Bits first_turn, last_turn;
    uint64_t first_node, nodes_before_last;
    int tries, refuted, tries_at_split, postponed_count;
    Bits postponed[MAX_POSTPONED];
    int rating[SLOTS];
    Refutations refutations;
} Frame;

static inline State state_of(const Frame *frame) {
    return (State){.mine = frame->me->stones,
                   .theirs = frame->them->stones,
                   .my_score = frame->me->score,
                   .their_score = frame->them->score,
                   .left = (uint8_t)frame->stones};
}

static inline Canonical table_key(const Prover *prover, Bits mine, Bits theirs, int empties) {
    return empties >= (prover->uses_symmetry ? SYMMETRY_MIN_EMPTIES : ALWAYS_SYMMETRY_MIN_EMPTIES)
               ? canonical(prover->endgame->board, mine, theirs)
               : (Canonical){mine, theirs, 0};
}

static inline bool is_expected_loss(const Frame *frame) {
    return frame->parent && frame->parent->expects_win;
}

/* Whether the search must unwind past the frame that it is in. */
static inline bool is_aborted(const Prover *prover) {
    return prover->counter.spent || prover->solved_elsewhere ||
           prover->counter.nodes >= prover->give_up_at;
}

/* Searches the turn that places these stones, unless it is already refuted. */
bool try_stones(Prover *prover, Frame *frame, Bits turn);

/* Like `try_stones`, but postpones a turn that another thread is searching. */
bool try_unless_claimed(Prover *prover, Frame *frame, Bits turn);
bool try_postponed(Prover *prover, Frame *frame);

/* Tries the turns that the guide proposes, the cheapest to prove first. It gives up on one that
 * turns out to cost more than the next, and comes back to it if that is no better. False once all
 * of them are refuted. */
bool try_best_first(Prover *prover, Frame *frame);

#endif
