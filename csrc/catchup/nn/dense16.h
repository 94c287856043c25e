/* The model's 16-bit arithmetic. It is all in integers, so every build gives the same answers. Sums
 * wrap round, which no trained model comes near, so that no weights can make them undefined. */
#ifndef CATCHUP_NN_DENSE16_H
#define CATCHUP_NN_DENSE16_H

#include "catchup/rules/labels.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

enum {
    BLOCK = 32,                                /* outputs that are made at once */
    WEIGHT_BITS = 12,                          /* a weight of 1 is 1 << WEIGHT_BITS */
    MAX_ACTIVATION = 255,                      /* so that the sum over a whole board fits 16 bits */
    ROWS_AT_ONCE = VECTOR_BYTES == 32 ? 3 : 1, /* as many as the registers hold */
};

#define DENSE_KERNEL static inline __attribute__((always_inline))

typedef int16_t Shorts __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t Lanes __attribute__((vector_size(VECTOR_BYTES)));
enum { ROW_PARTS = 2 * BLOCK / VECTOR_BYTES, SUM_PARTS = 2 * ROW_PARTS };

typedef union {
    int16_t at[BLOCK];
    Shorts part[ROW_PARTS];
} Row;

typedef union {
    uint32_t at[BLOCK];
    Lanes part[SUM_PARTS];
} Sums;

/* The weights from two inputs in a row to each output. */
typedef union {
    int16_t to[BLOCK][2];
    Lanes part[SUM_PARTS];
} PairWeights;

/* Each lane holds two 16-bit numbers. Gives the dot product of the pairs in each lane. */
DENSE_KERNEL Lanes pair_products(Lanes a, Lanes b) {
#if defined(__AVX2__)
    return (Lanes)_mm256_madd_epi16((__m256i)a, (__m256i)b);
#elif defined(__SSE2__)
    return (Lanes)_mm_madd_epi16((__m128i)a, (__m128i)b);
#else
    typedef int32_t Signed __attribute__((vector_size(sizeof(Lanes))));
    return (Lanes)(((Signed)(a << 16) >> 16) * ((Signed)(b << 16) >> 16)) +
           (Lanes)(((Signed)a >> 16) * ((Signed)b >> 16));
#endif
}

DENSE_KERNEL void add_row(Row *total, const Row *row) {
    for (int i = 0; i < ROW_PARTS; i++)
        total->part[i] += row->part[i];
}

DENSE_KERNEL void add_sums(Sums *total, const Sums *sums) {
    for (int i = 0; i < SUM_PARTS; i++)
        total->part[i] += sums->part[i];
}

/* The compiler would copy these in halves, which stalls the next whole read. */
DENSE_KERNEL void copy_row(Row *to, const Row *from) {
    for (int i = 0; i < ROW_PARTS; i++)
        to->part[i] = from->part[i];
}

DENSE_KERNEL void copy_sums(Sums *to, const Sums *from) {
    for (int i = 0; i < SUM_PARTS; i++)
        to->part[i] = from->part[i];
}

/* Adds to each of `rows` sums the weighted `inputs` numbers from its row of `from`. */
DENSE_KERNEL void add_products(Sums *sums, int rows, const int16_t *from, int inputs,
                               const PairWeights *weights) {
#pragma GCC unroll 1
    for (int pair = 0; pair < inputs / 2; pair++)
        for (int row = 0; row < rows; row++) {
            uint32_t both;
            memcpy(&both, from + row * inputs + 2 * pair, sizeof both);
            for (int i = 0; i < SUM_PARTS; i++)
                sums[row].part[i] += pair_products(both + (Lanes){0}, weights[pair].part[i]);
        }
}

/* Scales sums back to activations, from 0 to MAX_ACTIVATION. */
DENSE_KERNEL void activate(Row *row, const Sums *sums) {
#if defined(__AVX2__)
    for (int i = 0; i < ROW_PARTS; i++) {
        __m256i low = _mm256_srai_epi32((__m256i)sums->part[2 * i], WEIGHT_BITS);
        __m256i high = _mm256_srai_epi32((__m256i)sums->part[2 * i + 1], WEIGHT_BITS);
        __m256i both = _mm256_permute4x64_epi64(_mm256_packus_epi32(low, high), 0xd8);
        row->part[i] = (Shorts)_mm256_min_epu16(both, _mm256_set1_epi16(MAX_ACTIVATION));
    }
#else
    for (int i = 0; i < BLOCK; i++) {
        int32_t value = (int32_t)sums->at[i] >> WEIGHT_BITS;
        value = value < 0 ? 0 : value;
        row->at[i] = (int16_t)(value > MAX_ACTIVATION ? MAX_ACTIVATION : value);
    }
#endif
}

/* Activations are small enough that this cannot overflow. */
DENSE_KERNEL int32_t dot(const Row *activations, const Row *weights) {
    int32_t total = 0;
    for (int i = 0; i < BLOCK; i++)
        total += activations->at[i] * weights->at[i];
    return total;
}

#endif
