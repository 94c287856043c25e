#include "catchup/endgame/prover.h"

#include "catchup/endgame/counting.h"
#include "catchup/rules/symmetry.h"

/* From how many empty cells on each of these pays. */
enum {
    PASS_FROM = 6,
    TABLE_FROM = 7,
    SYMMETRY_FROM = 10,
    SHARING_FROM = 12,
    FIXED_ORDER_FROM = 15
};
enum { TRIES_BEFORE_PARTING = 4, TRIES_APART = 3, MAX_POSTPONED = 32 };

/* The search of one turn. Functions that take one return true to end it: it is then won, or cut
 * short with a verdict that is still unknown. */
typedef struct Frame {
    const struct Frame *parent;
    const GroupBounds *me, *them;
    Bits empty;
    int stones, side;
    bool may_pass, shared;
    Canonical key;
    ProofBucket *bucket;
    Lessons *lessons;

    Verdict verdict;
    Bits zone;      /* of all refutations so far */
    Bits last_zone; /* of the latest one */
    Bits first_turn, last_turn;
    uint64_t nodes_before_last;
    int tries, tries_at_parting, postponed_count;
    Bits postponed[MAX_POSTPONED];
    int rating[SLOTS];
} Frame;

static Verdict search(Prover *prover, const Frame *parent, const GroupBounds *me,
                      const GroupBounds *them, int stones, bool may_pass);

/* What can be told without a search, given that `them` has not yet won. */
static inline Verdict count_out(const Board *board, const GroupBounds *me, const GroupBounds *them,
                                int stones) {
    Bits empty = board->full ^ me->stones ^ them->stones, zone;
    if (me->has_won)
        return (Verdict){0, PROOF_WIN, 0};
    if ((zone = cells_that_win(board, me, empty, 0)) && stones >= SURE_STONES)
        return (Verdict){zone, PROOF_WIN, SURE_STONES};
    if (count(empty) <= stones)
        return (Verdict){empty, PROOF_WIN, (uint8_t)count(empty)};
    if (stones == 3 && (zone = cells_that_win(board, me, empty, -1)))
        return (Verdict){zone, PROOF_WIN, 3};
    if ((zone = cells_that_win(board, them, empty, stones)))
        return (Verdict){zone, PROOF_LOSS, (uint8_t)stones};
    return (Verdict){0};
}

static Verdict look_up(const Prover *prover, const Frame *frame) {
    Verdict verdict = tt_find(frame->bucket, frame->key.mine, frame->key.theirs, frame->stones);
    if (frame->key.symmetry)
        verdict.zone =
            mirrored(prover->endgame->board, inverse_symmetry(frame->key.symmetry), verdict.zone);
    return verdict;
}

static void remember(Prover *prover, const Frame *frame, Verdict verdict, uint64_t nodes) {
    if (frame->key.symmetry)
        verdict.zone = mirrored(prover->endgame->board, frame->key.symmetry, verdict.zone);
    tt_store(frame->bucket, frame->key.mine, frame->key.theirs, verdict, nodes);
    prover->stored++;
}

static bool may_go_on(Prover *prover, const Frame *frame) {
    if (!node_counter_poll(&prover->counter))
        return false;
    for (; frame->parent; frame = frame->parent)
        if (frame->shared && look_up(prover, frame).proof)
            prover->settled = frame;
    return !prover->settled;
}

/* A reply that needs its third stone refutes only turns that grow the mover's score. With more
 * stones, from outside the zone, another group could have been as large already. */
static Bits zone_that_keeps_bonus(const Board *board, const GroupBounds *me, Bits empty,
                                  Bits zone) {
    Bits elsewhere = (me->stones | (empty & ~zone)) & ~me->halo;
    bool rivalled =
        count(elsewhere) >= me->score && count(largest_group(board, elsewhere)) >= me->score;
    return rivalled ? empty : zone;
}

static inline bool win_with(Frame *frame, Bits turn, Bits zone) {
    frame->verdict = (Verdict){turn | zone, PROOF_WIN, (uint8_t)count(turn)};
    return true;
}

/* Tries the turn that leaves the mover at `me`. */
static inline bool try_turn(Prover *prover, Frame *frame, const GroupBounds *me) {
    const Board *board = prover->endgame->board;
    if (node_counter_due(&prover->counter) && !may_go_on(prover, frame))
        return true;
    Bits turn = frame->last_turn = me->stones ^ frame->me->stones;
    frame->first_turn = frame->tries++ ? frame->first_turn : turn;
    frame->nodes_before_last = prover->counter.nodes++;
    if (me->has_won)
        return win_with(frame, turn, 0);

    bool grew = me->score > frame->me->score;
    int stones = 2 + earns_bonus(board->rules, grew, me->score, frame->them->score);
    Verdict reply = count_out(board, frame->them, me, stones);
    if (!reply.proof)
        reply = search(prover, frame, frame->them, me, stones, turn != 0);
    if (reply.proof != PROOF_WIN)
        return reply.proof ? win_with(frame, turn, reply.zone) : true;
    Bits empty = frame->empty ^ turn;
    if (reply.stones == 3 && grew && reply.zone != empty)
        reply.zone = zone_that_keeps_bonus(board, me, empty, reply.zone);
    frame->zone |= frame->last_zone = reply.zone;
    return false;
}

static bool try_stones(Prover *prover, Frame *frame, Bits turn) {
    GroupBounds me = *frame->me;
    while (turn)
        me = bounds_with(prover->endgame->board, &me, take_lowest(&turn));
    return try_turn(prover, frame, &me);
}

static bool try_postponed(Prover *prover, Frame *frame) {
    while (frame->postponed_count)
        if (try_stones(prover, frame, frame->postponed[--frame->postponed_count]))
            return true;
    return false;
}

/* Like `try_turn`, but postpones a turn that another thread is in. It sets no `last_zone` then. */
static bool try_unless_claimed(Prover *prover, Frame *frame, const GroupBounds *me) {
    uint64_t hash = hash_state(&(State){.mine = frame->them->stones, .theirs = me->stones});
    _Atomic uint64_t *claim = &prover->endgame->claims[hash >> (64 - CLAIM_INDEX_BITS)];
    if (atomic_exchange_explicit(claim, hash, memory_order_relaxed) != hash) {
        bool ended = try_turn(prover, frame, me);
        atomic_store_explicit(claim, 0, memory_order_relaxed);
        /* A turn that outlasts several refutations may well win, so it gets help. */
        bool long_apart = frame->tries >= frame->tries_at_parting + TRIES_APART;
        return ended || (long_apart && try_postponed(prover, frame));
    }
    /* A winning turn is usually among the first few, and work on the others is then wasted. */
    if (frame->tries < TRIES_BEFORE_PARTING || frame->postponed_count == MAX_POSTPONED)
        return try_turn(prover, frame, me);
    if (!frame->postponed_count)
        frame->tries_at_parting = frame->tries;
    frame->postponed[frame->postponed_count++] = me->stones ^ frame->me->stones;
    return false;
}

/* Passing is not legal, but if even that is refuted within a zone, so is each first stone outside.
 * Returns the first stones that are left. */
static Bits first_stones_that_matter(Prover *prover, Frame *frame) {
    int empties = count(frame->empty);
    if (!frame->may_pass || empties < PASS_FROM || 4 * count(frame->zone) > 3 * empties)
        return frame->empty;
    bool unrefuted = try_turn(prover, frame, frame->me);
    frame->verdict = (Verdict){0};
    return unrefuted ? frame->empty : frame->last_zone;
}

static Bits cells_that_give_bonus(const Board *board, const Frame *frame, const GroupBounds *me) {
    int their_score = frame->them->score;
    bool given = earns_bonus(board->rules, me->score > frame->me->score, me->score, their_score);
    return !given && growing_gives_bonus(board, me, their_score) ? me->halo : 0;
}

/* Tries each turn that adds up to `left` of the `allowed` cells to the stones of `me`. A stone that
 * has been tried is not allowed again, so no turn is met twice. `order` is NULL on the way to the
 * likeliest turn, which is tried before the shorter ones that it begins with. */
static bool try_turns(Prover *prover, Frame *frame, const GroupBounds *me, int left, Bits allowed,
                      const int *order) {
    const Board *board = prover->endgame->board;
    bool likeliest = !order, tried_stopping = false;
    int priority[SLOTS];
    if (likeliest || left > 1) {
        rank_for_stone(board, prover->endgame->rings, &prover->cache, me, allowed,
                       cells_that_give_bonus(board, frame, me), frame->rating, priority);
        order = priority;
    }
    for (Bits needed = allowed;; likeliest = false) {
        if (!likeliest && !tried_stopping) {
            tried_stopping = true;
            if (me == frame->me)
                needed &= needed ? first_stones_that_matter(prover, frame) : 0;
            else if (try_turn(prover, frame, me))
                return true;
            else
                needed &= frame->last_zone;
        }
        if (!needed)
            return false;
        int cell = first_by_priority(needed, order);
        needed ^= bit(cell);
        allowed ^= bit(cell);
        GroupBounds next = cached_bounds_with(board, &prover->cache, me, cell);
        bool ended;
        if (left > 1 && allowed && !next.has_won)
            ended = try_turns(prover, frame, &next, left - 1, allowed, likeliest ? NULL : order);
        else if (frame->shared)
            ended = try_unless_claimed(prover, frame, &next);
        else
            ended = try_turn(prover, frame, &next);
        if (ended)
            return true;
    }
}

/* Tries every turn that matters, and leaves the verdict in the frame. */
static void settle(Prover *prover, Frame *frame) {
    uint64_t nodes_before = prover->counter.nodes;
    bool ended = try_turns(prover, frame, frame->me, frame->stones, frame->empty, NULL) ||
                 try_postponed(prover, frame);
    if (!ended)
        frame->verdict = (Verdict){frame->zone, PROOF_LOSS, (uint8_t)frame->stones};
    else if (frame->verdict.proof && frame->tries > 1 && frame->lessons)
        learn(frame->lessons, frame->first_turn, frame->last_turn,
              frame->nodes_before_last - nodes_before);
}

static inline void open_frame(Prover *prover, Frame *frame, const Frame *parent,
                              const GroupBounds *me, const GroupBounds *them, int stones) {
    const Endgame *endgame = prover->endgame;
    frame->parent = parent;
    frame->me = me;
    frame->them = them;
    frame->empty = endgame->board->full ^ me->stones ^ them->stones;
    frame->stones = stones;
    frame->side = parent ? !parent->side : 0;
    frame->verdict = (Verdict){0};
    frame->zone = frame->first_turn = 0;
    frame->tries = frame->tries_at_parting = frame->postponed_count = 0;
    int empties = count(frame->empty);
    frame->may_pass = true;
    frame->shared = prover->has_company && empties >= SHARING_FROM;
    frame->key = prover->uses_symmetry && empties >= SYMMETRY_FROM
                     ? canonical(endgame->board, me->stones, them->stones)
                     : (Canonical){me->stones, them->stones, 0};
    frame->bucket = empties >= TABLE_FROM
                        ? tt_bucket(&endgame->table, frame->key.mine, frame->key.theirs)
                        : NULL;
    __builtin_prefetch(frame->bucket, 1); /* it arrives while the cells are rated */
    /* High in the tree the order is fixed, so that threads and resumed searches agree on it. */
    frame->lessons = empties < FIXED_ORDER_FROM ? &prover->lessons[frame->side] : NULL;
    rate_for_turn(endgame->board, endgame->rings, &prover->cache, me, them, frame->empty,
                  frame->lessons, frame->rating);
}

static Verdict search(Prover *prover, const Frame *parent, const GroupBounds *me,
                      const GroupBounds *them, int stones, bool may_pass) {
    Frame frame;
    open_frame(prover, &frame, parent, me, them, stones);
    frame.may_pass = may_pass;
    if (frame.bucket) {
        Verdict known = look_up(prover, &frame);
        if (known.proof)
            return known;
    }
    uint64_t nodes_before = prover->counter.nodes;
    settle(prover, &frame);
    while (prover->settled == &frame) {
        prover->settled = NULL;
        Verdict known = look_up(prover, &frame);
        if (known.proof)
            return known;
        open_frame(prover, &frame, parent, me, them, stones); /* its entry has been replaced */
        frame.may_pass = may_pass;
        settle(prover, &frame);
    }
    if (frame.bucket && frame.verdict.proof)
        remember(prover, &frame, frame.verdict, prover->counter.nodes - nodes_before);
    return frame.verdict;
}

static void begin(Prover *prover, const State *state, Effort effort) {
    const Board *board = prover->endgame->board;
    node_counter_start(&prover->counter, effort.budget, effort.nodes, effort.counted);
    prover->has_company = effort.has_company;
    prover->uses_symmetry =
        effort.nodes > NODES_BETWEEN_POLLS && meets_own_images(board, state->mine, state->theirs);
    prover->settled = NULL;
}

Solution prover_solve(Prover *prover, State state, Bits hint, Effort effort) {
    const Board *board = prover->endgame->board;
    GroupBounds me = bounds_of(board, state.mine), them = bounds_of(board, state.theirs);
    if (them.has_won)
        return (Solution){.proof = PROOF_LOSS};
    begin(prover, &state, effort);
    Frame frame;
    open_frame(prover, &frame, NULL, &me, &them, state.left);
    if (!hint || !try_stones(prover, &frame, hint)) {
        open_frame(prover, &frame, NULL, &me, &them, state.left);
        settle(prover, &frame);
    }
    node_counter_poll(&prover->counter);
    Proof proof = (Proof)frame.verdict.proof;
    if (proof && frame.bucket)
        remember(prover, &frame, frame.verdict, UINT64_MAX);
    if (effort.has_company)
        budget_end(effort.budget); /* with or without a proof, so that no core waits */
    return (Solution){proof, proof == PROOF_WIN ? frame.last_turn : 0, frame.tries - !proof};
}

Proof prover_decide(Prover *prover, State state, Effort effort) {
    const Board *board = prover->endgame->board;
    GroupBounds me = bounds_of(board, state.mine), them = bounds_of(board, state.theirs);
    Verdict verdict =
        them.has_won ? (Verdict){.proof = PROOF_LOSS} : count_out(board, &me, &them, state.left);
    if (!verdict.proof) {
        begin(prover, &state, effort);
        verdict = search(prover, NULL, &me, &them, state.left, true);
        node_counter_poll(&prover->counter);
    }
    return (Proof)verdict.proof;
}

void prover_forget(Prover *prover) {
    /* A cached `next_reach` depends on the order in which the stones were met. */
    if (prover->counter.nodes)
        memset(&prover->cache, 0, sizeof prover->cache);
    memset(prover->lessons, 0, sizeof prover->lessons);
    prover->counter.nodes = prover->stored = 0;
}
