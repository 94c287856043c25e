#include "catchup/rules/rings.h"

enum { WHOLE_RING = RING_PATTERNS - 1 };

/* How many separate runs of stones a ring has, beyond the first. */
static int count_extra_runs(unsigned ring) {
    unsigned turned = (ring << 1 | ring >> (DIRECTIONS - 1)) & WHOLE_RING;
    int runs = __builtin_popcount(ring & ~turned);
    return runs > 1 ? runs - 1 : 0;
}

static uint8_t urgency_of_rings(unsigned mine, unsigned theirs) {
    unsigned edge = mine & theirs, open = WHOLE_RING & ~(mine | theirs);
    int total = 0, fillings = 0;
    unsigned share = 0;
    do {
        total += (count_extra_runs((mine & ~edge) | share) > 0) +
                 (count_extra_runs((theirs & ~edge) | (open ^ share)) > 0);
        fillings++;
    } while ((share = (share - open) & open));
    return (uint8_t)(255 * total / (2 * fillings));
}

void rings_init(Rings *rings, const Board *board) {
    memset(rings, 0, sizeof *rings);
    for (int cell = 0; cell < board->cells; cell++)
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            int next = board->neighbour[cell][direction];
            CellBytes *source = next == NO_CELL ? &rings->edge : &rings->added_by[next];
            source->at[cell] |= (int8_t)(1 << direction);
        }
    for (unsigned mine = 0; mine < RING_PATTERNS; mine++)
        for (unsigned theirs = 0; theirs < RING_PATTERNS; theirs++)
            rings->urgency[mine][theirs] = urgency_of_rings(mine, theirs);
}
