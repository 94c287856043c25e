/* Random numbers: a counter through a strong mixer, so any seed is a good one. */
#ifndef CORE_RANDOM_H
#define CORE_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t counter;
} Random;

/* The two halves of a full product, folded. Also serves as a hash. */
static inline uint64_t fold_product(uint64_t a, uint64_t b) {
    __uint128_t product = (__uint128_t)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t random_next(Random *random) {
    random->counter += 0xa0761d6478bd642f;
    return fold_product(random->counter, random->counter ^ 0xe7037ed1a0b428db);
}

/* Each `stream` of a seed, such as one per thread, is unrelated to the others. */
static inline Random random_seeded(uint64_t seed, uint64_t stream) {
    Random mixer = {seed};
    mixer.counter = random_next(&mixer) + stream;
    return (Random){random_next(&mixer)};
}

/* Returns a uniform integer from 0 to `bound` - 1. */
static inline uint32_t random_below(Random *random, uint32_t bound) {
    return (uint32_t)(((__uint128_t)random_next(random) * bound) >> 64);
}

/* Returns a uniform number that is at least 0 and below 1. */
static inline double random_fraction(Random *random) {
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

#endif
