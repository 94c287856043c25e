/* One move against all replies. Each batch holds the eight orders at a few places. It is born at
 * the step of its first place, as a copy of the lane that has not left the old list, so the steps
 * before are played once; and past its last place all its lanes take the same orders again. */
#include "complexity/replay/replay_simd.h"
#include "complexity/replay/replays.h"

enum { PLACES = LANES / ORDERS };

static const uint8_t LANE_ORDER[32] = {0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7,
                                       0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7};
static const uint8_t LANE_PLACE[32] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1,
                                       2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3};

static inline __attribute__((always_inline)) void
play_against_all_replies(const Rules *rules, const Lists *lists, int side, Slot slot, bool pauses,
                         const OutcomeLabels *labels, uint8_t *line) {
    const Order *own = lists->orders[side], *other = lists->orders[!side];
    const int length = lists->length, place = slot / ORDERS;
    const Lanes lane_order = load_lanes(LANE_ORDER), lane_place = load_lanes(LANE_PLACE);
    Batch batches[SLOT_ROOM / LANES];
    batch_fill(&batches[0], &lists->start);

    for (int step = 0; step <= length; step++) {
        int newest = step / PLACES;
        Order order = step == place ? slot % ORDERS : own[step - (step > place)];
        bool waits = pauses && step == place;
        Order pushed_back = other[step - (step > 0)];
        if (newest && step % PLACES == 0) {
            Tanks unchanged = batch_lane(&batches[newest - 1], LANES - ORDERS + pushed_back);
            batch_fill(&batches[newest], &unchanged);
        }
        Lanes now = broadcast(step % PLACES);
        Lanes replies = blend(lane_place < now, broadcast(pushed_back), lane_order);
        if (step < length)
            replies = blend(lane_place > now, broadcast(other[step]), replies);
        batch_step_varied(rules, &batches[newest], side, order, waits, replies);
        for (int older = 0; older < newest; older++)
            batch_step(rules, &batches[older], side, order, waits, pushed_back);
    }

    int filled = 0;
    for (const Batch *batch = batches; filled < slot_count(lists); batch++, filled += LANES)
        store_lanes(line + filled, look_up(labels->of, batch_outcomes(batch)));
    for (; filled < padded_slots(lists); filled += ORDERS)
        memcpy(line + filled, line + filled - ORDERS, ORDERS);
}

void replay_matrix_line(const Rules *rules, const Lists *lists, int side, Slot slot,
                        const OutcomeLabels *labels, uint8_t *line) {
    play_against_all_replies(rules, lists, side, slot, false, labels, line);
}

void replay_pause(const Rules *rules, const Lists *lists, int side, int place,
                  const OutcomeLabels *labels, uint8_t *line) {
    play_against_all_replies(rules, lists, side, ORDERS * place, true, labels, line);
}
