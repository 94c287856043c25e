/* A set of cells. WORDS is 1 for boards up to size 5, and 2 up to size 7. */
#ifndef CATCHUP_RULES_BITS_H
#define CATCHUP_RULES_BITS_H

#include <stdint.h>

#include "core/random.h"

#if WORDS == 1
typedef uint64_t Bits;
enum { LARGEST_SIZE = 5 };
#elif WORDS == 2
typedef __uint128_t Bits;
enum { LARGEST_SIZE = 7 };
#else
#error "WORDS must be 1 or 2"
#endif

/* The length of an array by cell. The last index is never a cell, so it is free for other uses. */
enum { SLOTS = 64 * WORDS };

static inline Bits bit(int cell) { return (Bits)1 << cell; }
static inline uint64_t low_word(Bits set) { return (uint64_t)set; }
static inline uint64_t high_word(Bits set) { return (uint64_t)((__uint128_t)set >> 64); }

static inline Bits from_words(uint64_t low, uint64_t high) {
    return (Bits)((__uint128_t)high << 64 | low);
}

static inline int count(Bits set) {
    return __builtin_popcountll(low_word(set)) + __builtin_popcountll(high_word(set));
}

/* The index of the lowest set bit. The set must not be empty. */
static inline int lowest(Bits set) {
    return WORDS == 1 || low_word(set) ? __builtin_ctzll(low_word(set))
                                       : 64 + __builtin_ctzll(high_word(set));
}

static inline int take_lowest(Bits *set) {
    int cell = lowest(*set);
    *set &= *set - 1;
    return cell;
}

/* The high bits of the result are the well-mixed ones. */
static inline uint64_t hash_bits(Bits set) {
    return (low_word(set) + high_word(set) * 0xc2b2ae3d27d4eb4f) * 0x9e3779b97f4a7c15;
}

#endif
