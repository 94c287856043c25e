/* Waiting for another thread, where the wait is usually far too short to sleep through. */
#ifndef CORE_SPIN_H
#define CORE_SPIN_H

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { SPINS_BEFORE_YIELDING = 200 };

/* Call it once a try, with the number of tries so far. A long wait means that the thread waited for
 * has no core, so it is offered this one. */
static inline void spin_pause(unsigned tries) {
    if (tries > SPINS_BEFORE_YIELDING)
        sched_yield();
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static inline void spin_lock(atomic_bool *locked) {
    for (unsigned tries = 0; atomic_exchange_explicit(locked, true, memory_order_acquire);)
        while (atomic_load_explicit(locked, memory_order_relaxed))
            spin_pause(tries++);
}

static inline void spin_unlock(atomic_bool *locked) {
    atomic_store_explicit(locked, false, memory_order_release);
}

#endif
