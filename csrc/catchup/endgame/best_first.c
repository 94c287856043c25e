/* Best-first search among the turns that the guide proposes: the turn that looks cheapest to prove
 * gets a slice of nodes, and is put aside if another then looks cheaper. */
#include <math.h>

#include "catchup/endgame/frame.h"
#include "catchup/endgame/guide_samples.h"
#include "catchup/endgame/summed_cost.h"

enum { SPENT_BITS = 44, MIN_SLICE_NODES = 20, REFINE_MIN_EMPTIES = 25 };

/* A proof that costs fewer nodes than this tries only the likeliest turn. */
static const float MIN_COST_TO_COMPARE = 1000;
/* A lopsided position can be far cheaper than the guide thinks, so it first gets a short try. */
static const float NODES_BEFORE_REFINING = 3000, MIN_COST_TO_REFINE = 30000;
/* Raises a refined cost, so that turns that look a little dearer are refined too. */
static const float REFINED_COST_FACTOR = 4;
static const float MIN_PRIOR = 0.003f;
/* More turns are proposed each time that the proof's cost has grown by this factor. */
static const float WIDENING_FACTOR = 3;
/* Estimates alone can raise the proof's cost to this many times the guide's first figure. */
static const float MAX_COST_BY_ESTIMATE = 8;
/* A turn's cost rises by this share of the nodes that were spent on it without a result. */
static const float SPENT_WEIGHT = 0.6f;
/* A turn is put aside once it costs this many times as much as the next best. */
static const float SWITCH_FACTOR = 2;

/* The nodes spent on an unfinished turn, in a hash table that threads share and that outlasts an
 * aborted search. A collision only changes the order of turns. */
typedef struct {
    _Atomic uint64_t *slot;
    uint64_t tag;
} SpentSlot;

static SpentSlot spent_slot(const Prover *prover, const Frame *frame, Bits turn) {
    State after = {.mine = frame->them->stones, .theirs = frame->me->stones | turn};
    uint64_t hash = hash_state(&after);
    return (SpentSlot){&prover->endgame->spent[hash & ((1 << SPENT_INDEX_BITS) - 1)],
                       hash >> SPENT_BITS << SPENT_BITS};
}

static uint64_t nodes_spent(SpentSlot entry) {
    uint64_t nodes = atomic_load_explicit(entry.slot, memory_order_relaxed) ^ entry.tag;
    return nodes >> SPENT_BITS ? 0 : nodes;
}

static void add_spent(SpentSlot entry, uint64_t nodes) {
    atomic_store_explicit(entry.slot, entry.tag ^ (nodes_spent(entry) + nodes),
                          memory_order_relaxed);
}

typedef struct {
    Proposal *cheapest; /* NULL if all are refuted */
    float cost, next_cost, spent;
} Choice;

/* The open turn with the lowest cost, where nodes already spent on a turn raise its cost. */
static Choice cheapest_open_turn(const Prover *prover, const Frame *frame, Proposals *list) {
    Choice choice = {NULL, INFINITY, INFINITY, 0};
    for (Proposal *each = list->at; each < list->at + list->length; each++) {
        if (isinf(each->cost) || is_refuted(&frame->refutations, each->turn))
            continue;
        float spent = (float)nodes_spent(spent_slot(prover, frame, each->turn));
        float cost = each->cost + SPENT_WEIGHT * spent;
        choice.spent += spent;
        choice.next_cost = fminf(choice.next_cost, fmaxf(cost, choice.cost));
        if (cost < choice.cost) {
            choice.cheapest = each;
            choice.cost = cost;
        }
    }
    return choice;
}

static void count_evaluations(Prover *prover, Proposals *list) {
    prover->counter.nodes += (uint64_t)(NODES_PER_EVALUATION * list->evaluations);
    list->evaluations = 0;
}

/* Adds turns to the list and estimates their costs. The higher the `cost` of the position's proof,
 * the more turns it pays to compare. `estimated` is the guide's cost for the position. */
static void widen_proposals(Prover *prover, const Frame *frame, Proposals *list,
                            const Evaluation *first, float estimated, float cost) {
    const Net *guide = prover->endgame->guide;
    int estimated_count = list->length;
    Bits killer = frame->parent ? frame->parent->killer : 0;
    if (frame->hint)
        propose(list, frame->hint);
    propose_likely(list, guide, state_of(frame), first,
                   fminf(fmaxf(sqrtf(MIN_COST_TO_COMPARE / cost), MIN_PRIOR), 1));
    if (killer && !(killer & ~frame->empty) && count(killer) <= frame->stones)
        propose(list, killer);
    if (list->length == 1 && !estimated_count)
        *list->at = (Proposal){list->at->turn, first->margin, .cost = cost};
    estimate_proposals(list, guide, state_of(frame));
    for (int i = estimated_count; i < list->length; i++) {
        /* One estimate is rough, so the position's own and the turn's place in the list count too.
         * The killer turn finds part of its proof already in the table. */
        Proposal *each = &list->at[i];
        each->cost *= sqrtf(sqrtf((float)(i + 1) * estimated / each->cost));
        each->cost /= each->turn == killer ? 2 : 1;
    }
    count_evaluations(prover, list);
}

/* Replaces a turn's cost by the sum over its replies. False if the search was aborted. */
static bool refine(Prover *prover, State state, Proposals *list, Proposal *proposal) {
    if (!node_counter_poll(&prover->counter) || is_aborted(prover))
        return false;
    State next = play_turn(prover->endgame->board, state, proposal->turn);
    proposal->cost = REFINED_COST_FACTOR * summed_cost_of_loss(prover, next, &list->evaluations);
    proposal->is_refined = true;
    count_evaluations(prover, list);
    return true;
}

/* Searches one turn for about `nodes`. True if that won the frame, or the search was aborted. */
static bool try_for_nodes(Prover *prover, Frame *frame, Proposal *proposal, float nodes) {
    if (is_aborted(prover))
        return true;
    uint64_t before = prover->counter.nodes, outer_limit = prover->give_up_at;
    if (nodes < (float)(outer_limit - before) / 2)
        prover->give_up_at = before + (uint64_t)nodes;
    frame->expects_win = proposal->ease > 0;
    bool ended = try_stones(prover, frame, proposal->turn);
    frame->expects_win = false;
    bool gave_up = prover->give_up_at < outer_limit && prover->counter.nodes >= prover->give_up_at;
    prover->give_up_at = outer_limit;
    SpentSlot slot = spent_slot(prover, frame, proposal->turn);
    uint64_t spent = prover->counter.nodes - before;
    if (!ended)
        proposal->cost = INFINITY;
    else if (!frame->verdict.proof)
        add_spent(slot, spent);
    if (prover->sampler && (gave_up || !ended || frame->verdict.proof))
        sample_turn(prover, state_of(frame), proposal->turn,
                    ended ? (Proof)frame->verdict.proof : PROOF_LOSS,
                    nodes_spent(slot) + (ended && !frame->verdict.proof ? 0 : spent));
    return frame->verdict.proof || is_aborted(prover);
}

bool try_best_first(Prover *prover, Frame *frame) {
    const Net *guide = prover->endgame->guide;
    State state = state_of(frame);
    Evaluation first;
    net_evaluate(guide, &state, 1, &first);
    Proposals list;
    list.length = 0;
    list.evaluations = 1;
    if (prover->sampler)
        perturb_priors(prover->sampler, &first);
    float estimated = cost_of_win(count(frame->empty), fabsf(first.margin));
    float max_by_estimate = first.margin > 0 ? MAX_COST_BY_ESTIMATE * estimated : 0;
    bool may_refine = prover->refines && count(frame->empty) >= REFINE_MIN_EMPTIES;
    for (float cost = estimated;;) {
        widen_proposals(prover, frame, &list, &first, estimated, cost);
        for (float widened_at = cost;;) {
            Choice choice = cheapest_open_turn(prover, frame, &list);
            float spent = fmaxf(choice.spent, (float)(prover->counter.nodes - frame->first_node));
            cost = fmaxf(spent, fminf(choice.cost, max_by_estimate));
            if (cost > WIDENING_FACTOR * widened_at)
                break;
            if (!choice.cheapest)
                return false;
            float bar = SWITCH_FACTOR * fminf(choice.next_cost, SWITCH_FACTOR * choice.cost);
            float slice = (bar - choice.cost) / SPENT_WEIGHT + MIN_SLICE_NODES;
            if (may_refine && cost > MIN_COST_TO_REFINE && !choice.cheapest->is_refined) {
                if (spent >= NODES_BEFORE_REFINING) {
                    if (!refine(prover, state, &list, choice.cheapest))
                        return true;
                    continue;
                }
                slice = fminf(slice, NODES_BEFORE_REFINING);
            }
            if (try_for_nodes(prover, frame, choice.cheapest, slice))
                return true;
        }
    }
}
