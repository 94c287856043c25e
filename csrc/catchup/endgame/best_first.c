/* The best-first search among a side's likely turns. */
#include <math.h>

#include "catchup/endgame/frame.h"
#include "catchup/endgame/harvest.h"

enum { SPENT_BITS = 44, FEWEST_NODES = 20 };

static const float COST_OF_A_CHOICE = 1000; /* below it, only the likeliest turn is looked at */
static const float LEAST_PRIOR = 0.003f;
static const float WIDENING = 3;      /* more turns are proposed when the cost has grown so much */
static const float MOST_BY_LOOKS = 8; /* times the foreseen cost, before any of it is spent */
static const float SPENT_WEIGHT = 0.6f; /* a turn looks dearer by this share of what it has taken */
static const float PATIENCE = 2; /* it is given up when it looks so much dearer than the next */

/* What was spent on the turns that were given up is shared by the threads, and outlasts a search
 * that is cut short. A clash of hashes only misleads the order. */
typedef struct {
    _Atomic uint64_t *slot;
    uint64_t tag;
} Account;

static Account account_of(const Prover *prover, const Frame *frame, Bits turn) {
    State after = {.mine = frame->them->stones, .theirs = frame->me->stones | turn};
    uint64_t hash = hash_state(&after);
    return (Account){&prover->endgame->spent[hash & ((1 << SPENT_INDEX_BITS) - 1)],
                     hash >> SPENT_BITS << SPENT_BITS};
}

static uint64_t spent_on(Account account) {
    uint64_t nodes = atomic_load_explicit(account.slot, memory_order_relaxed) ^ account.tag;
    return nodes >> SPENT_BITS ? 0 : nodes;
}

static void charge(Account account, uint64_t nodes) {
    atomic_store_explicit(account.slot, account.tag ^ (spent_on(account) + nodes),
                          memory_order_relaxed);
}

typedef struct {
    Proposal *cheapest; /* NULL if all are refuted */
    float cost, next_cost, spent;
} Choice;

static Choice choose(const Prover *prover, const Frame *frame, Proposals *list) {
    Choice choice = {NULL, INFINITY, INFINITY, 0};
    for (Proposal *each = list->at; each < list->at + list->length; each++) {
        if (isinf(each->cost) || is_refuted(&frame->refutations, each->turn))
            continue;
        float spent = (float)spent_on(account_of(prover, frame, each->turn));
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

/* The dearer the proof, the more turns are worth comparing. */
static void widen(Prover *prover, const Frame *frame, Proposals *list, const Evaluation *first,
                  float foreseen, float cost) {
    const Net *guide = prover->endgame->guide;
    int judged = list->length;
    Bits last_reply = frame->parent ? frame->parent->last_reply : 0;
    if (frame->hint)
        propose(list, frame->hint);
    propose_likely(list, guide, state_of(frame), first,
                   fminf(fmaxf(sqrtf(COST_OF_A_CHOICE / cost), LEAST_PRIOR), 1));
    if (last_reply && !(last_reply & ~frame->empty) && count(last_reply) <= frame->stones)
        propose(list, last_reply);
    if (list->length == 1 && !judged)
        *list->at = (Proposal){list->at->turn, first->margin, cost};
    judge_proposals(list, guide, state_of(frame));
    for (int i = judged; i < list->length; i++) {
        /* One estimate is rough, so the position's own and the turn's place in the list count too.
         * The last reply finds part of its proof done. */
        Proposal *each = &list->at[i];
        each->cost *= sqrtf(sqrtf((float)(i + 1) * foreseen / each->cost));
        each->cost /= each->turn == last_reply ? 2 : 1;
    }
    prover->counter.nodes += (uint64_t)(NODES_PER_EVALUATION * list->evaluations);
    list->evaluations = 0;
}

static bool try_within(Prover *prover, Frame *frame, Proposal *proposal, float nodes) {
    if (is_cut_short(prover))
        return true;
    uint64_t before = prover->counter.nodes, outer_limit = prover->give_up_at;
    if (nodes < (float)(outer_limit - before) / 2)
        prover->give_up_at = before + (uint64_t)nodes;
    frame->expects_win = proposal->ease > 0;
    bool ended = try_stones(prover, frame, proposal->turn);
    frame->expects_win = false;
    bool gave_up = prover->give_up_at < outer_limit && prover->counter.nodes >= prover->give_up_at;
    prover->give_up_at = outer_limit;
    Account account = account_of(prover, frame, proposal->turn);
    uint64_t spent = prover->counter.nodes - before;
    if (!ended)
        proposal->cost = INFINITY;
    else if (!frame->verdict.proof)
        charge(account, spent);
    if (prover->harvest && (gave_up || !ended || frame->verdict.proof))
        harvest_turn(prover->harvest, state_of(frame), proposal->turn,
                     ended ? (Proof)frame->verdict.proof : PROOF_LOSS,
                     spent_on(account) + (ended && !frame->verdict.proof ? 0 : spent));
    return frame->verdict.proof || is_cut_short(prover);
}

bool try_best_first(Prover *prover, Frame *frame) {
    const Net *guide = prover->endgame->guide;
    State state = state_of(frame);
    Evaluation first;
    net_evaluate(guide, &state, 1, &first);
    Proposals list;
    list.length = 0;
    list.evaluations = 1;
    if (prover->harvest)
        explore(prover->harvest, &first);
    float foreseen = cost_of_win(count(frame->empty), fabsf(first.margin));
    float most_by_looks = first.margin > 0 ? MOST_BY_LOOKS * foreseen : 0;
    for (float cost = foreseen;;) {
        widen(prover, frame, &list, &first, foreseen, cost);
        for (float widened_at = cost;;) {
            Choice choice = choose(prover, frame, &list);
            cost = fmaxf(choice.spent, (float)(prover->counter.nodes - frame->first_node));
            cost = fmaxf(cost, fminf(choice.cost, most_by_looks));
            if (cost > WIDENING * widened_at)
                break;
            if (!choice.cheapest)
                return false;
            float bar = PATIENCE * fminf(choice.next_cost, PATIENCE * choice.cost);
            if (try_within(prover, frame, choice.cheapest,
                           (bar - choice.cost) / SPENT_WEIGHT + FEWEST_NODES))
                return true;
        }
    }
}
