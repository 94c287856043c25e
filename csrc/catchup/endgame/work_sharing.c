/* Threads share out the turns of a position as in ABDADA: a thread claims the turn that it is
 * searching, and another thread that meets the claim postpones that turn. */
#include "catchup/endgame/frame.h"

enum { TRIES_BEFORE_SPLIT = 4, TRIES_BEFORE_REJOINING = 3 };

bool try_postponed(Prover *prover, Frame *frame) {
    while (frame->postponed_count)
        if (try_stones(prover, frame, frame->postponed[--frame->postponed_count]))
            return true;
    return false;
}

bool try_unless_claimed(Prover *prover, Frame *frame, Bits turn) {
    State after = {.mine = frame->them->stones, .theirs = frame->me->stones | turn};
    uint64_t hash = hash_state(&after);
    _Atomic uint64_t *claim = &prover->endgame->claims[hash >> (64 - CLAIM_INDEX_BITS)];
    bool may_win = !is_expected_loss(frame);
    if (atomic_exchange_explicit(claim, hash, memory_order_relaxed) != hash) {
        bool ended = try_stones(prover, frame, turn);
        atomic_store_explicit(claim, 0, memory_order_relaxed);
        /* A postponed turn that is still open after several others were refuted may well win, so
         * this thread joins in searching it. */
        bool should_rejoin =
            may_win && frame->tries >= frame->tries_at_split + TRIES_BEFORE_REJOINING;
        return ended || (should_rejoin && try_postponed(prover, frame));
    }
    /* A winning turn is usually among the first few, and work on the others is then wasted. */
    if ((may_win && frame->tries < TRIES_BEFORE_SPLIT) || frame->postponed_count == MAX_POSTPONED)
        return try_stones(prover, frame, turn);
    if (!frame->postponed_count)
        frame->tries_at_split = frame->tries;
    frame->postponed[frame->postponed_count++] = turn;
    return false;
}
