/* Makes samples for the guide from the turns that a guided proof tries. */
#ifndef CATCHUP_ENDGAME_HARVEST_H
#define CATCHUP_ENDGAME_HARVEST_H

#include "catchup/endgame/guide.h"
#include "catchup/nn/sample.h"

typedef struct Harvest {
    const Net *guide;
    const Net *judge; /* the tree search's model, for who wins where nothing was proven */
    Random random;
    Sample *samples;
    int length, room;
} Harvest;

/* Now and then, changes the priors, so that the guide learns of other turns too. */
void explore(Harvest *harvest, Evaluation *evaluation);

/* `proof` is for the mover in `state`, after the turn. It is unknown if the turn was given up. */
void harvest_turn(Harvest *harvest, State state, Bits turn, Proof proof, uint64_t nodes);

#endif
