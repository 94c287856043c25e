/* States that wait to be judged. The thread that grows a tree posts them, and collects them in the
 * same order, so the search does not depend on which thread judged which. */
#ifndef CATCHUP_ERRANDS_H
#define CATCHUP_ERRANDS_H

#include <stdatomic.h>

#include "catchup/evaluator.h"

enum { MOST_ERRANDS = 32 };

typedef struct {
    _Alignas(64) State state;
    atomic_bool done;
    float value, priors[SLOTS];
} Errand;

/* It starts as all zeros. Errand n is at `ring[n % MOST_ERRANDS]`. */
typedef struct {
    _Alignas(64) _Atomic uint64_t posted;
    _Alignas(64) _Atomic uint64_t taken;
    Errand ring[MOST_ERRANDS];
} Errands;

/* Fewer than MOST_ERRANDS may be uncollected. */
void errands_post(Errands *errands, State state);

/* Judges the oldest state that nobody has taken. False if there is none. Any thread may call it. */
bool errands_run_one(Errands *errands, const Evaluator *evaluator);

/* Runs errands until this one is done. */
const Errand *errands_collect(Errands *errands, uint64_t number, const Evaluator *evaluator);

/* Runs errands as they come, until `ended`. */
void errands_serve(Errands *errands, const Evaluator *evaluator, atomic_bool *ended);

#endif
