/* The whole matrix of a turn, in two halves: the replays in which one side, the leader, inserts
 * no later than the other. Until the other inserts, all its moves share the leader's replay. And
 * what follows depends only on the step and the tanks, so the leader's moves that have led to the
 * same tanks are merged for good, and the rest is played once for them all. */
#include <stdlib.h>

#include "complexity/replay/replay_simd.h"
#include "complexity/replay/replays.h"

enum { BUCKET_BITS = 11, BUCKETS = 1 << BUCKET_BITS, STATES_IN_BATCH = LANES / ORDERS };

/* The distinct states that the leader's moves so far are in. */
typedef struct {
    int count;
    Tanks states[SLOT_ROOM];
    int16_t state_of[SLOT_ROOM]; /* by the leader's slot */
} StateClasses;

static int bucket_of(const Tanks *tanks) {
    uint64_t word;
    memcpy(&word, tanks, sizeof word);
    return (int)(word * 0x9e3779b97f4a7c15 >> (64 - BUCKET_BITS));
}

/* A clash of buckets only leaves two equal states apart. */
static void merge_equal_states(StateClasses *classes, int slots, int16_t *buckets) {
    int16_t renamed[SLOT_ROOM];
    int kept = 0;
    for (int state = 0; state < classes->count; state++) {
        Tanks tanks = classes->states[state];
        int16_t *twin = &buckets[bucket_of(&tanks)];
        if (*twin >= kept || memcmp(&classes->states[*twin], &tanks, sizeof tanks)) {
            *twin = (int16_t)kept;
            classes->states[kept++] = tanks;
        }
        renamed[state] = *twin;
    }
    classes->count = kept;
    for (Slot slot = 0; slot < slots; slot++)
        classes->state_of[slot] = renamed[classes->state_of[slot]];
}

/* Loads the states from `first` on into the batch, each into eight lanes: one for each order. */
static void load_states(Batch *batch, const StateClasses *classes, int first) {
    for (int part = 0; part < STATES_IN_BATCH; part++) {
        const Tanks *tanks = &classes->states[first + part < classes->count ? first + part : first];
        for (int tank = 0; tank < TANKS; tank++) {
            memset((char *)&batch->tanks[tank].at + ORDERS * part, tanks->at[tank], ORDERS);
            memset((char *)&batch->tanks[tank].aim + ORDERS * part, tanks->aim[tank], ORDERS);
        }
    }
}

typedef struct {
    const Rules *rules;
    const Lists *lists;
    int leader;
    Lanes every_order;
    Outcome *matrix;
} HalfMatrix;

/* Plays the rest of both lists from `place`, after both insertions, and writes the outcomes. */
static void play_suffix(const HalfMatrix *half, Batch *batches, int count, int place,
                        Outcome *outcomes) {
    const Order *white = half->lists->orders[WHITE], *black = half->lists->orders[BLACK];
    for (int step = place; step < half->lists->length; step++)
        for (int index = 0; index < count; index++)
            batch_step(half->rules, &batches[index], WHITE, white[step], false, black[step]);
    for (int index = 0; index < count; index++)
        store_lanes(outcomes + LANES * index, batch_outcomes(&batches[index]));
}

/* Writes the outcomes of the leader's `slot` against the follower's eight orders at `place`. */
static void write_block(const HalfMatrix *half, Slot slot, int place, const Outcome *outcomes) {
    int slots = slot_count(half->lists);
    if (half->leader == WHITE)
        memcpy(half->matrix + slot * slots + ORDERS * place, outcomes, ORDERS);
    else
        for (int order = 0; order < ORDERS; order++)
            half->matrix[(ORDERS * place + order) * slots + slot] = outcomes[order];
}

/* Fills in the follower's insertions at `place`, and takes each state one step on without one. */
static void replay_insertions_at(const HalfMatrix *half, StateClasses *classes, Tanks *unchanged,
                                 int place) {
    enum { AT_ONCE = 8 }; /* batches that stay in the first cache together */
    const Order *own = half->lists->orders[half->leader];
    Order reply = half->lists->orders[!half->leader][place];
    Outcome outcomes[ORDERS * SLOT_ROOM + LANES], together[ORDERS * LANES];
    Batch batches[AT_ONCE];

    for (int first = 0; first < classes->count; first += AT_ONCE * STATES_IN_BATCH) {
        int count = 0;
        for (int state = first; count < AT_ONCE && state < classes->count; count++) {
            load_states(&batches[count], classes, state);
            batch_step_varied(half->rules, &batches[count], half->leader, own[place - 1], false,
                              half->every_order);
            for (int lane = reply; lane < LANES && state < classes->count; lane += ORDERS)
                classes->states[state++] = batch_lane(&batches[count], lane);
        }
        play_suffix(half, batches, count, place, outcomes + ORDERS * first);
    }
    for (Slot slot = 0; slot < ORDERS * place; slot++)
        write_block(half, slot, place, outcomes + ORDERS * classes->state_of[slot]);

    for (Order order = 0; order < ORDERS; order++) {
        batch_fill(&batches[order], unchanged);
        batch_step_varied(half->rules, &batches[order], half->leader, order, false,
                          half->every_order);
        classes->state_of[ORDERS * place + order] = (int16_t)classes->count;
        classes->states[classes->count++] = batch_lane(&batches[order], reply);
    }
    *unchanged = batch_lane(&batches[own[place]], reply);
    if (half->leader == BLACK)
        return; /* White's half has the insertions at the same place. */
    play_suffix(half, batches, ORDERS, place, together);
    for (Order order = 0; order < ORDERS; order++)
        write_block(half, ORDERS * place + order, place, together + LANES * order);
}

void replay_matrix(const Rules *rules, const Lists *lists, Outcome *matrix) {
    HalfMatrix half = {.rules = rules, .lists = lists, .matrix = matrix};
    for (int lane = 0; lane < LANES; lane++)
        half.every_order[lane] = (signed char)(lane % ORDERS);
    int16_t buckets[BUCKETS] = {0};
    for (half.leader = WHITE; half.leader <= BLACK; half.leader++) {
        StateClasses classes;
        classes.count = 0;
        Tanks unchanged = lists->start;
        for (int place = 0; place <= lists->length; place++) {
            replay_insertions_at(&half, &classes, &unchanged, place);
            merge_equal_states(&classes, ORDERS * (place + 1), buckets);
        }
    }
}

bool replay_totals(const Rules *rules, const Lists *lists, const OutcomeLabels *labels,
                   int32_t totals[2][SLOT_ROOM]) {
    int slots = slot_count(lists);
    Outcome *matrix = calloc((size_t)(slots * slots + LANES), 1);
    if (!matrix)
        return false;
    replay_matrix(rules, lists, matrix);
    memset(totals, 0, 2 * sizeof totals[0]);
    uint8_t distinct[SLOT_ROOM], row[SLOT_ROOM];
    for (Slot black = 0; black < slots; black++)
        distinct[black] = is_canonical_slot(lists, BLACK, black);
    for (Slot white = 0; white < slots; white++) {
        if (!is_canonical_slot(lists, WHITE, white))
            continue;
        for (Slot first = 0; first < slots; first += LANES)
            store_lanes(row + first,
                        look_up(labels->of, load_lanes(matrix + white * slots + first)));
        int32_t total = 0;
        for (Slot black = 0; black < slots; black++) {
            total += distinct[black] * row[black];
            totals[BLACK][black] += row[black];
        }
        totals[WHITE][white] = total;
    }
    free(matrix);
    return true;
}
