#include "catchup/endgame/bonus_zones.h"
#include "catchup/endgame/counting.h"

/* With fewer empty cells than its threshold, a technique costs more than it saves. */
enum {
    TABLE_MIN_EMPTIES = 10,
    SHARING_MIN_EMPTIES = 12,
    GUIDE_MIN_EMPTIES = 12,
    FIXED_ORDER_MIN_EMPTIES = 15
};
/* The guide is asked once a proof has taken UNGUIDED_NODES, or at once if the position's siblings
 * took COSTLY_SIBLING_NODES on average. */
enum { UNGUIDED_NODES = 30, COSTLY_SIBLING_NODES = 200 };
enum { LIKELY_TRIES = 3 }; /* a win is mostly among so many first turns */

static Verdict search(Prover *prover, Frame *parent, const GroupBounds *me, const GroupBounds *them,
                      int stones);

static Verdict probe_table(const Prover *prover, const Frame *frame) {
    Verdict verdict = tt_find(frame->bucket, frame->key.mine, frame->key.theirs, frame->stones);
    if (frame->key.symmetry)
        verdict.zone = apply_symmetry(prover->endgame->board, inverse_symmetry(frame->key.symmetry),
                                      verdict.zone);
    return verdict;
}

static void store_in_table(Prover *prover, const Frame *frame, Verdict verdict, uint64_t nodes) {
    if (frame->key.symmetry)
        verdict.zone = apply_symmetry(prover->endgame->board, frame->key.symmetry, verdict.zone);
    tt_store(frame->bucket, frame->key.mine, frame->key.theirs, verdict, nodes);
    prover->stored++;
}

/* False if the budget is spent, or another thread has solved this frame or one above it. */
static bool should_continue(Prover *prover, const Frame *frame) {
    if (!node_counter_poll(&prover->counter))
        return false;
    for (; frame->parent; frame = frame->parent)
        if (frame->shared && probe_table(prover, frame).proof)
            prover->solved_elsewhere = frame;
    return !prover->solved_elsewhere;
}

static inline bool record_win(Frame *frame, Bits turn, Bits zone) {
    frame->verdict = (Verdict){turn | zone, PROOF_WIN, (uint8_t)count(turn)};
    return true;
}

static inline bool record_refutation(Frame *frame, Bits turn, Bits zone) {
    add_refutation(&frame->refutations, turn, frame->stones, zone);
    frame->refuted++;
    return false;
}

/* Searches a turn that none of the frame's refutations meets. */
static inline bool try_turn(Prover *prover, Frame *frame, Bits turn) {
    const Board *board = prover->endgame->board;
    if (prover->counter.nodes >= prover->give_up_at ||
        (node_counter_should_poll(&prover->counter) && !should_continue(prover, frame)))
        return true;
    frame->last_turn = turn;
    frame->first_turn = frame->tries++ ? frame->first_turn : turn;
    frame->nodes_before_last = prover->counter.nodes++;
    /* Most turns end here, where it does not matter yet whether they give the bonus. */
    Verdict reply = find_pattern(&prover->patterns, PROOF_WIN, frame->them->stones,
                                 frame->me->stones | turn, 2);
    if (reply.proof)
        return record_refutation(frame, turn, reply.zone);

    prefetch_gains(&prover->gains, frame->me->stones | turn);
    const GroupBounds after = cached_bounds(board, &prover->bounds, frame->me, turn), *me = &after;
    if (me->has_won)
        return record_win(frame, turn, 0);
    bool grew = me->score > frame->me->score;
    int stones = 2 + opponent_gets_bonus(board->rules, grew, me->score, frame->them->score);
    reply = verdict_by_counting(board, frame->them, me, stones);
    if (!reply.proof)
        reply = search(prover, frame, frame->them, me, stones);
    if (reply.proof == PROOF_LOSS && reply.stones == 2)
        reply.zone |= zone_that_withholds_bonus(board->rules, frame, me);
    if (reply.proof != PROOF_WIN)
        return reply.proof ? record_win(frame, turn, reply.zone) : true;
    if (reply.stones == 3)
        reply.zone |= zone_that_keeps_bonus(board, frame, me, reply.zone);
    return record_refutation(frame, turn, reply.zone);
}

bool try_stones(Prover *prover, Frame *frame, Bits turn) {
    return !is_refuted(&frame->refutations, turn) && try_turn(prover, frame, turn);
}

static Bits cells_that_give_bonus(const Board *board, const Frame *frame, const GroupBounds *me) {
    int their_score = frame->them->score;
    bool given =
        opponent_gets_bonus(board->rules, me->score > frame->me->score, me->score, their_score);
    return !given && growing_gives_bonus(board, me, their_score) ? me->halo : 0;
}

/* Tries each turn that adds up to `left` of the `allowed` cells to `turn`. A stone that has been
 * tried is not allowed again, so no turn is met twice. A short turn comes after those that start
 * with it, whose refutations mostly meet it too. `order` is NULL on the way to the likeliest turn,
 * where the cells are ranked again after each stone. */
static bool try_turns(Prover *prover, Frame *frame, Bits turn, int left, Bits allowed,
                      const int *order) {
    const Board *board = prover->endgame->board;
    const Refutations *refutations = &frame->refutations;
    bool likeliest = !order && !frame->is_all_node;
    int priority[SLOTS];
    if (!order && allowed) {
        GroupBounds me = turn ? cached_bounds(board, &prover->bounds, frame->me, turn) : *frame->me;
        if (turn && me.has_won)
            return try_turn(prover, frame, turn);
        rank_for_stone(board, prover->endgame->rings, &prover->gains, &me, allowed,
                       cells_that_give_bonus(board, frame, &me), frame->rating, priority);
        order = priority;
    }
    Bits needed = allowed;
    for (int seen = 0;; likeliest = false) {
        needed = left > 1 ? candidate_next_stones(refutations, turn, allowed)
                          : needed & unrefuted_last_stones(refutations, seen, turn);
        seen = refutations->length - (refutations->length == MAX_REFUTATIONS);
        if (!needed)
            return turn && try_stones(prover, frame, turn);
        Bits stone = bit(highest_priority_cell(needed, order));
        needed ^= stone;
        allowed ^= stone;
        bool ended;
        if (left > 1)
            ended =
                try_turns(prover, frame, turn | stone, left - 1, allowed, likeliest ? NULL : order);
        else if (frame->shared)
            ended = try_unless_claimed(prover, frame, turn | stone);
        else
            ended = try_turn(prover, frame, turn | stone);
        if (ended)
            return true;
    }
}

static bool try_all_turns(Prover *prover, Frame *frame) {
    const Endgame *endgame = prover->endgame;
    rate_for_turn(endgame->board, endgame->rings, &prover->gains, frame->me, frame->them,
                  frame->empty, frame->history, frame->rating);
    for (Bits cells = frame->parent ? frame->parent->killer & frame->empty : 0; cells;)
        frame->rating[take_lowest(&cells)] += KILLER_BONUS;
    return try_turns(prover, frame, 0, frame->stones, frame->empty, NULL) ||
           try_postponed(prover, frame);
}

/* Tries all turns, the guide's first. Asking the guide takes as long as many nodes, so a proof that
 * may be cheap is first tried without it. */
static bool try_with_guide(Prover *prover, Frame *frame) {
    const Frame *parent = frame->parent;
    if (parent &&
        frame->first_node - parent->first_node < COSTLY_SIBLING_NODES * (uint64_t)parent->tries) {
        uint64_t outer_limit = prover->give_up_at, limit = prover->counter.nodes + UNGUIDED_NODES;
        prover->give_up_at = limit < outer_limit ? limit : outer_limit;
        prover->is_guided = false;
        bool ended = try_all_turns(prover, frame);
        prover->is_guided = true;
        prover->give_up_at = outer_limit;
        if (!ended || frame->verdict.proof || is_aborted(prover))
            return ended;
    }
    return try_best_first(prover, frame) || try_all_turns(prover, frame);
}

/* Tries every turn that matters, and leaves the verdict in the frame. */
static void search_frame(Prover *prover, Frame *frame) {
    bool guided =
        prover->is_guided && !is_expected_loss(frame) && count(frame->empty) >= GUIDE_MIN_EMPTIES;
    bool ended = guided ? try_with_guide(prover, frame)
                        : (frame->hint && try_stones(prover, frame, frame->hint)) ||
                              try_all_turns(prover, frame);
    if (frame->verdict.proof && frame->parent)
        frame->parent->killer = frame->last_turn;
    if (!ended) {
        /* With fewer stones, the loser could spend a turn on putting them back, which is a pass. */
        Bits kept = frame->refutations.covers_pass ? 0 : frame->me->stones;
        frame->verdict =
            (Verdict){frame->refutations.zones | kept, PROOF_LOSS, (uint8_t)frame->stones};
    } else if (frame->verdict.proof && frame->tries > 1 && frame->history && !guided) {
        update_history(frame->history, frame->first_turn, frame->last_turn,
                       frame->nodes_before_last - frame->first_node);
    }
}

static inline void init_frame(Prover *prover, Frame *frame, Frame *parent, const GroupBounds *me,
                              const GroupBounds *them, int stones) {
    const Endgame *endgame = prover->endgame;
    frame->parent = parent;
    frame->me = me;
    frame->them = them;
    frame->empty = endgame->board->full ^ me->stones ^ them->stones;
    frame->stones = stones;
    frame->side = parent ? !parent->side : 0;
    frame->verdict = (Verdict){0};
    frame->killer = frame->hint = frame->first_turn = 0;
    frame->expects_win = false;
    frame->is_all_node = parent && !parent->is_all_node && parent->tries <= LIKELY_TRIES;
    frame->first_node = prover->counter.nodes;
    frame->tries = frame->refuted = frame->tries_at_split = frame->postponed_count = 0;
    clear_refutations(&frame->refutations);
    int empties = count(frame->empty);
    frame->shared = prover->is_parallel && empties >= SHARING_MIN_EMPTIES;
    frame->key = table_key(prover, me->stones, them->stones, empties);
    frame->bucket = empties >= TABLE_MIN_EMPTIES
                        ? tt_bucket(&endgame->table, frame->key.mine, frame->key.theirs)
                        : NULL;
    /* High in the tree the order is fixed, so that threads and resumed searches agree on it. */
    frame->history = empties < FIXED_ORDER_MIN_EMPTIES ? &prover->history[frame->side] : NULL;
}

/* The verdict for the mover `me`: from a pattern, from the table, or by searching its turns. */
static Verdict search(Prover *prover, Frame *parent, const GroupBounds *me, const GroupBounds *them,
                      int stones) {
    Frame frame;
    for (Proof proof = PROOF_WIN; proof >= PROOF_LOSS && stones > 1; proof -= 2) {
        Verdict known = find_pattern(&prover->patterns, proof, me->stones, them->stones, stones);
        if (known.proof)
            return known;
    }
    init_frame(prover, &frame, parent, me, them, stones);
    if (frame.bucket) {
        Verdict known = probe_table(prover, &frame);
        if (known.proof)
            return known;
    }
    uint64_t nodes_before = prover->counter.nodes;
    search_frame(prover, &frame);
    while (prover->solved_elsewhere == &frame) {
        prover->solved_elsewhere = NULL;
        Verdict known = probe_table(prover, &frame);
        if (known.proof)
            return known;
        init_frame(prover, &frame, parent, me, them, stones); /* its entry has been replaced */
        search_frame(prover, &frame);
    }
    if (frame.verdict.proof && stones > 1)
        add_pattern(&prover->patterns, me->stones, them->stones, frame.verdict);
    if (frame.bucket && frame.verdict.proof)
        store_in_table(prover, &frame, frame.verdict, prover->counter.nodes - nodes_before);
    return frame.verdict;
}

static void start_search(Prover *prover, const State *state, Effort effort) {
    const Board *board = prover->endgame->board;
    node_counter_start(&prover->counter, effort.budget, effort.nodes,
                       prover->endgame->nodes_per_budget_node);
    prover->is_parallel = effort.is_parallel;
    prover->uses_symmetry = effort.nodes > NODES_BETWEEN_POLLS &&
                            is_worth_using_symmetry(board, state->mine, state->theirs);
    prover->solved_elsewhere = NULL;
    prover->give_up_at = UINT64_MAX;
    prover->is_guided = prover->endgame->guide && effort.nodes > UNGUIDED_NODES;
    prover->refines =
        effort.nodes > MIN_EFFORT_TO_REFINE &&
        budget_nodes_left(effort.budget) > MIN_EFFORT_TO_REFINE / prover->counter.per_budget_node;
}

Solution prover_solve(Prover *prover, State state, Bits hint, Effort effort) {
    const Board *board = prover->endgame->board;
    GroupBounds me = bounds_of(board, state.mine), them = bounds_of(board, state.theirs);
    if (them.has_won)
        return (Solution){.proof = PROOF_LOSS};
    start_search(prover, &state, effort);
    Frame frame;
    init_frame(prover, &frame, NULL, &me, &them, state.left);
    frame.hint = hint;
    search_frame(prover, &frame);
    node_counter_poll(&prover->counter);
    Proof proof = (Proof)frame.verdict.proof;
    if (proof && frame.bucket)
        store_in_table(prover, &frame, frame.verdict, UINT64_MAX);
    if (effort.is_parallel)
        budget_end(effort.budget); /* with or without a proof, so that no core waits */
    return (Solution){proof, proof == PROOF_WIN ? frame.last_turn : 0, frame.refuted,
                      frame.verdict.zone};
}

Proof prover_decide(Prover *prover, State state, Effort effort) {
    const Board *board = prover->endgame->board;
    GroupBounds me = bounds_of(board, state.mine), them = bounds_of(board, state.theirs);
    Verdict verdict = them.has_won ? (Verdict){.proof = PROOF_LOSS}
                                   : verdict_by_counting(board, &me, &them, state.left);
    if (!verdict.proof) {
        start_search(prover, &state, effort);
        verdict = search(prover, NULL, &me, &them, state.left);
        node_counter_poll(&prover->counter);
    }
    return (Proof)verdict.proof;
}

void prover_clear(Prover *prover) {
    if (prover->counter.nodes) {
        /* Of two equal regions, which is the reach depends on the order of the stones. */
        memset(&prover->bounds, 0, sizeof prover->bounds);
        memset(&prover->gains, 0, sizeof prover->gains);
        memset(prover->patterns.heads, 0, sizeof prover->patterns.heads);
        memset(prover->endgame->spent, 0, sizeof prover->endgame->spent);
    }
    memset(prover->history, 0, sizeof prover->history);
    prover->counter.nodes = prover->counter.reported = prover->stored = 0;
}
