/* What the refutations of a side's turns say about its other turns.
 *
 * A refutation depends only on the cells of its zone. So it also refutes every turn that has the
 * same stones there, wherever its other stones are. */
#ifndef CATCHUP_ENDGAME_REFUTATIONS_H
#define CATCHUP_ENDGAME_REFUTATIONS_H

#include <stdbool.h>

#include "catchup/rules/bits.h"

enum { MAX_REFUTATIONS = 192 };

typedef struct {
    Bits zones;       /* all of them together, each without its own turn */
    bool covers_pass; /* whether one of them needs no stone of its turn */
    int length;
    Bits zone[MAX_REFUTATIONS], stones[MAX_REFUTATIONS]; /* the turn's stones within the zone */
} Refutations;

static inline void clear_refutations(Refutations *list) {
    list->zones = 0;
    list->covers_pass = false;
    list->length = 0;
}

/* A refutation is listed only if it can match another turn, which it cannot when the turn has
 * `most_stones` and all of them are in the zone. */
static inline void add_refutation(Refutations *list, Bits turn, int most_stones, Bits zone) {
    list->zones |= zone & ~turn;
    list->covers_pass |= !(turn & zone);
    list->length -= list->length == MAX_REFUTATIONS;
    list->zone[list->length] = zone;
    list->stones[list->length] = turn & zone;
    list->length += count(turn & zone) < most_stones;
}

static inline bool is_refuted(const Refutations *list, Bits turn) {
    Bits found = 0;
    for (int i = 0; i < list->length; i++)
        found |= (turn & list->zone[i]) == list->stones[i];
    return found;
}

/* The cells that complete `turn` in a way that none of the refutations from `first` on meets. */
static inline Bits unrefuted_last_stones(const Refutations *list, int first, Bits turn) {
    Bits closed = 0;
    for (int i = first; i < list->length; i++) {
        Bits differs = (turn & list->zone[i]) ^ list->stones[i];
        closed |=
            (~list->zone[i] & -(Bits)!differs) | (differs & -(Bits) !(differs & (differs - 1)));
    }
    return ~closed;
}

/* A small subset of `allowed`, such that any unrefuted completion of `turn` has a cell in it. */
static inline Bits candidate_next_stones(const Refutations *list, Bits turn, Bits allowed) {
    Bits fewest = allowed;
    for (int i = 0; i < list->length; i++)
        if ((turn & list->zone[i]) == list->stones[i] &&
            count(list->zone[i] & allowed) < count(fewest))
            fewest = list->zone[i] & allowed;
    return fewest;
}

#endif
