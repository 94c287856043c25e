#include "catchup/errands.h"

#include <sched.h>

enum { TRIES_BEFORE_YIELDING = 2000 };

void errands_post(Errands *errands, State state) {
    uint64_t number = atomic_load_explicit(&errands->posted, memory_order_relaxed);
    Errand *errand = &errands->ring[number % MOST_ERRANDS];
    errand->state = state;
    atomic_store_explicit(&errand->done, false, memory_order_relaxed);
    atomic_store_explicit(&errands->posted, number + 1, memory_order_release);
}

bool errands_run_one(Errands *errands, const Evaluator *evaluator) {
    uint64_t number = atomic_load_explicit(&errands->taken, memory_order_relaxed);
    do {
        if (number >= atomic_load_explicit(&errands->posted, memory_order_acquire))
            return false;
    } while (!atomic_compare_exchange_weak(&errands->taken, &number, number + 1));
    Errand *errand = &errands->ring[number % MOST_ERRANDS];
    errand->value = evaluator->judge(evaluator, &errand->state, errand->priors);
    atomic_store_explicit(&errand->done, true, memory_order_release);
    return true;
}

/* A wait is usually far too short to sleep through. A long one means that the thread waited for has
 * no core, so it is offered this one. */
static void run_until(Errands *errands, const Evaluator *evaluator, atomic_bool *flag) {
    for (unsigned idle = 0; !atomic_load_explicit(flag, memory_order_acquire);) {
        idle = errands_run_one(errands, evaluator) ? 0 : idle + 1;
        if (idle > TRIES_BEFORE_YIELDING)
            sched_yield();
    }
}

const Errand *errands_collect(Errands *errands, uint64_t number, const Evaluator *evaluator) {
    Errand *errand = &errands->ring[number % MOST_ERRANDS];
    run_until(errands, evaluator, &errand->done);
    return errand;
}

void errands_serve(Errands *errands, const Evaluator *evaluator, atomic_bool *ended) {
    run_until(errands, evaluator, ended);
}
