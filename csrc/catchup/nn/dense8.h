/* The model's arithmetic: bytes times 8-bit weights. Sums have 16 bits and wrap round, alike in
 * every build. The fit keeps them from getting that far. */
#ifndef CATCHUP_NN_DENSE8_H
#define CATCHUP_NN_DENSE8_H

#include "catchup/nn/layout.h"

#if defined(__AVX512VNNI__)
enum { ROWS_AT_ONCE = 4, SUM_BYTES = 64 };
#else
enum { ROWS_AT_ONCE = 2, SUM_BYTES = VECTOR_BYTES };
#endif

/* `weighted_sums` takes this off every input. A layer's biases make up for it. */
#ifdef NEON_KERNELS
enum { INPUT_OFFSET = 128 };
#else
enum { INPUT_OFFSET = 0 };
#endif

enum { ONE_BITS = 6, ROW_PARTS = BLOCK / VECTOR_BYTES, SUM_PARTS = 2 * BLOCK / SUM_BYTES };

typedef union {
    uint8_t at[BLOCK];
    Octets part[ROW_PARTS];
} Row;

typedef uint16_t Words __attribute__((vector_size(SUM_BYTES), may_alias));

typedef union {
    uint16_t at[BLOCK];
    Words part[SUM_PARTS];
} Sums;

/* A block of outputs has its weights together, BLOCK for each input. In each build:
 *
 * - `weight_index` is where the weight from an input to an output is among them.
 * - `weighted_sums` multiplies ROWS_AT_ONCE rows of `inputs` bytes, a multiple of 16, by weights.
 *   A row's bytes are `stride` after the last one's, and its weights `weight_stride` after.
 * - `activate` is a clipped ReLU: it scales sums back to activations from 0 to MAX_ACTIVATION. */

#ifdef __AVX2__

typedef int8_t Weight;

VECTOR_KERNEL int32_t load_four_bytes(const uint8_t *from) {
    int32_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    return bytes;
}

#endif

#if defined(__AVX512VNNI__)

static inline int weight_index(int input, int output) {
    return input / 4 * 4 * BLOCK + (output / 2 + output % 2 * 16) * 4 + input % 4;
}

VECTOR_KERNEL void weighted_sums(Sums sums[ROWS_AT_ONCE], const uint8_t *from, int stride,
                                 int inputs, const Weight *weights, int weight_stride) {
    __m512i totals[ROWS_AT_ONCE][2] = {0};
#pragma GCC unroll 16
    for (int input = 0; input < inputs; input += 4)
        for (int row = 0; row < ROWS_AT_ONCE; row++) {
            __m512i four = _mm512_set1_epi32(load_four_bytes(from + row * stride + input));
            const __m512i *part = (const __m512i *)(weights + row * weight_stride + input * BLOCK);
            for (int i = 0; i < 2; i++) /* compilers copy the total around the intrinsic */
                __asm__("vpdpbusd %2, %1, %0" : "+v"(totals[row][i]) : "v"(four), "v"(part[i]));
        }
    for (int row = 0; row < ROWS_AT_ONCE; row++)
        sums[row].part[0] = (Words)_mm512_mask_blend_epi16(0xaaaaaaaa, totals[row][0],
                                                           _mm512_slli_epi32(totals[row][1], 16));
}

VECTOR_KERNEL void activate(Row *row, const Sums *sums) {
    __m256i bytes = _mm512_cvtsepi16_epi8(_mm512_srai_epi16((__m512i)sums->part[0], ONE_BITS));
    row->part[0] = (Octets)_mm256_max_epi8(bytes, _mm256_setzero_si256());
}

#elif defined(__AVX2__)

/* Outputs are shuffled so that adding up the halves of their sums puts them in order. */
static inline int weight_index(int input, int output) {
    int place = (output & 19) | (output & 4) << 1 | (output & 8) >> 1;
    return input / 4 * 4 * BLOCK + place * 4 + input % 4;
}

VECTOR_KERNEL void weighted_sums(Sums sums[ROWS_AT_ONCE], const uint8_t *from, int stride,
                                 int inputs, const Weight *weights, int weight_stride) {
    __m256i halves[ROWS_AT_ONCE][4] = {0};
#pragma GCC unroll 16
    for (int input = 0; input < inputs; input += 4) {
        __m256i four[ROWS_AT_ONCE], weight;
        for (int row = 0; row < ROWS_AT_ONCE; row++)
            four[row] = _mm256_set1_epi32(load_four_bytes(from + row * stride + input));
        for (int i = 0; i < 4; i++)
            for (int row = 0; row < ROWS_AT_ONCE; row++) {
                if (!row || weight_stride)
                    weight = ((const __m256i *)(weights + row * weight_stride + input * BLOCK))[i];
                __asm__("" : "+x"(weight)); /* one load for all rows */
                halves[row][i] =
                    _mm256_add_epi16(halves[row][i], _mm256_maddubs_epi16(four[row], weight));
                __asm__("" : "+x"(halves[row][i])); /* regrouped sums would outgrow the registers */
            }
    }
    for (int row = 0; row < ROWS_AT_ONCE; row++)
        for (int i = 0; i < SUM_PARTS; i++)
            sums[row].part[i] =
                (Words)_mm256_hadd_epi16(halves[row][2 * i], halves[row][2 * i + 1]);
}

VECTOR_KERNEL void activate(Row *row, const Sums *sums) {
    __m256i bytes = _mm256_packs_epi16(_mm256_srai_epi16((__m256i)sums->part[0], ONE_BITS),
                                       _mm256_srai_epi16((__m256i)sums->part[1], ONE_BITS));
    bytes = _mm256_max_epi8(bytes, _mm256_setzero_si256());
    row->part[0] = (Octets)_mm256_permute4x64_epi64(bytes, 0xd8);
}

#elif defined(NEON_KERNELS)

typedef int8_t Weight;

static inline int weight_index(int input, int output) {
    return input / 4 * 4 * BLOCK + output * 4 + input % 4;
}

/* Adds four inputs, which are one `lane` of `bytes`, times their weights. */
#define ADD_PRODUCTS(totals, weights, bytes, lane)                                                 \
    _Pragma("GCC unroll 8") for (int i = 0; i < BLOCK / 4; i++) totals[i] =                        \
        vdotq_laneq_s32(totals[i], vld1q_s8(weights + lane * 4 * BLOCK + 16 * i), bytes, lane)

/* A dot product takes two signed bytes, so the inputs are shifted down by INPUT_OFFSET. */
VECTOR_KERNEL void weighted_sums(Sums sums[ROWS_AT_ONCE], const uint8_t *from, int stride,
                                 int inputs, const Weight *weights, int weight_stride) {
    int32x4_t totals[ROWS_AT_ONCE][BLOCK / 4] = {0};
#pragma GCC unroll 4
    for (int input = 0; input < inputs; input += 16) {
        int8x16_t bytes[ROWS_AT_ONCE];
        for (int row = 0; row < ROWS_AT_ONCE; row++)
            bytes[row] = (int8x16_t)(vld1q_u8(from + row * stride + input) ^ INPUT_OFFSET);
        const Weight *part = weights + input * BLOCK;
#define ADD_LANE(lane)                                                                             \
    for (int row = 0; row < ROWS_AT_ONCE; row++)                                                   \
        ADD_PRODUCTS(totals[row], part + row * weight_stride, bytes[row], lane);                   \
    __asm__ volatile("" ::: "memory") /* or weights are loaded early, and outgrow the registers */
        ADD_LANE(0);
        ADD_LANE(1);
        ADD_LANE(2);
        ADD_LANE(3);
    }
    for (int row = 0; row < ROWS_AT_ONCE; row++)
        for (int i = 0; i < SUM_PARTS; i++)
            sums[row].part[i] =
                vuzp1q_u16((uint16x8_t)totals[row][2 * i], (uint16x8_t)totals[row][2 * i + 1]);
}

VECTOR_KERNEL void activate(Row *row, const Sums *sums) {
    for (int i = 0; i < ROW_PARTS; i++) {
        int8x8_t low = vqshrn_n_s16((int16x8_t)sums->part[2 * i], ONE_BITS);
        int8x16_t bytes = vqshrn_high_n_s16(low, (int16x8_t)sums->part[2 * i + 1], ONE_BITS);
        row->part[i] = (Octets)vmaxq_s8(bytes, vdupq_n_s8(0));
    }
}

#else

typedef int16_t Weight;

static inline int weight_index(int input, int output) { return input * BLOCK + output; }

VECTOR_KERNEL void weighted_sums(Sums sums[ROWS_AT_ONCE], const uint8_t *from, int stride,
                                 int inputs, const Weight *weights, int weight_stride) {
    Words totals[ROWS_AT_ONCE][SUM_PARTS] = {0};
    for (int input = 0; input < inputs; input++)
        for (int row = 0; row < ROWS_AT_ONCE; row++) {
            const Words *part = (const Words *)(weights + row * weight_stride + input * BLOCK);
            for (int i = 0; i < SUM_PARTS; i++)
                totals[row][i] += part[i] * (uint16_t)from[row * stride + input];
        }
    memcpy(sums, totals, sizeof totals);
}

VECTOR_KERNEL void activate(Row *row, const Sums *sums) {
    for (int i = 0; i < BLOCK; i++) {
        int16_t value = (int16_t)((int16_t)sums->at[i] >> ONE_BITS);
        row->at[i] = (uint8_t)(value < 0 ? 0 : value > MAX_ACTIVATION ? MAX_ACTIVATION : value);
    }
}

#endif

VECTOR_KERNEL void add_sums(Sums *total, const void *sums) {
    for (int i = 0; i < SUM_PARTS; i++)
        total->part[i] += ((const Words *)sums)[i];
}

#endif
