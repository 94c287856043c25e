/* The model's 8-bit arithmetic, which does twice the work of dense16.h in an instruction. Sums have
 * 16 bits and wrap round, alike in every build. */
#ifndef CATCHUP_NN_DENSE8_H
#define CATCHUP_NN_DENSE8_H

#include "catchup/nn/dense16.h"

enum {
    BYTE_UNIT_BITS = 6, /* an activation of 1 is 1 << BYTE_UNIT_BITS, and so is its weight of 1 */
    MAX_BYTE_ACTIVATION = 128,
    /* The bits that a sum of neighbours drops to fit in a byte, and that its weights gain. */
    CELL_SUM_SHIFT = 2,
    GROUP_SUM_SHIFT = 3,
    /* With these, no two products add up to more than 16 bits hold. */
    MAX_OWN_WEIGHT = 127,
    MAX_AROUND_WEIGHT = 64,
    BYTE_ROWS_AT_ONCE = 2,
};

typedef struct {
    _Alignas(BLOCK) uint8_t at[BLOCK];
} ByteRow;

#ifdef __AVX2__

/* The weights from four inputs in a row to each output. */
typedef union {
    int8_t to[BLOCK][4];
    __m256i part[4];
} QuadWeights;

/* Outputs are shuffled so that adding up the halves of their sums puts them in order. */
static inline void set_byte_weight(QuadWeights *weights, int input, int output, int weight) {
    int place = (output & 19) | (output & 4) << 1 | (output & 8) >> 1;
    weights[input / 4].to[place][input % 4] = (int8_t)weight;
}

DENSE_KERNEL void weigh_bytes(Row sums[BYTE_ROWS_AT_ONCE], const uint8_t *from, int inputs,
                              const QuadWeights *weights) {
    __m256i halves[BYTE_ROWS_AT_ONCE][4] = {0};
#pragma GCC unroll 4
    for (int quad = 0; quad < inputs / 4; quad++) {
        __m256i four[BYTE_ROWS_AT_ONCE];
        for (int row = 0; row < BYTE_ROWS_AT_ONCE; row++) {
            int32_t bytes;
            memcpy(&bytes, from + row * inputs + 4 * quad, sizeof bytes);
            four[row] = _mm256_set1_epi32(bytes);
        }
        for (int i = 0; i < 4; i++) {
            __m256i weight = weights[quad].part[i];
            __asm__("" : "+x"(weight)); /* one load for all rows */
            for (int row = 0; row < BYTE_ROWS_AT_ONCE; row++) {
                halves[row][i] =
                    _mm256_add_epi16(halves[row][i], _mm256_maddubs_epi16(four[row], weight));
                __asm__("" : "+x"(halves[row][i])); /* regrouped sums would outgrow the registers */
            }
        }
    }
    for (int row = 0; row < BYTE_ROWS_AT_ONCE; row++)
        for (int i = 0; i < ROW_PARTS; i++)
            sums[row].part[i] =
                (Shorts)_mm256_hadd_epi16(halves[row][2 * i], halves[row][2 * i + 1]);
}

DENSE_KERNEL void activate_short(Row *sums, const Row *start) {
    for (int i = 0; i < ROW_PARTS; i++) {
        __m256i sum = _mm256_adds_epi16((__m256i)sums->part[i], (__m256i)start->part[i]);
        sum = _mm256_max_epi16(_mm256_srai_epi16(sum, BYTE_UNIT_BITS), _mm256_setzero_si256());
        sums->part[i] = (Shorts)_mm256_min_epi16(sum, _mm256_set1_epi16(MAX_BYTE_ACTIVATION));
    }
}

DENSE_KERNEL void narrow(ByteRow *bytes, const Row *row) {
    __m256i both = _mm256_packus_epi16((__m256i)row->part[0], (__m256i)row->part[1]);
    *(__m256i *)bytes = _mm256_permute4x64_epi64(both, 0xd8);
}

#else

typedef uint16_t Words __attribute__((vector_size(VECTOR_BYTES)));

typedef struct {
    Row from[4];
} QuadWeights;

static inline void set_byte_weight(QuadWeights *weights, int input, int output, int weight) {
    weights[input / 4].from[input % 4].at[output] = (int16_t)weight;
}

/* The weighted `inputs` bytes of each row of `from`. */
DENSE_KERNEL void weigh_bytes(Row sums[BYTE_ROWS_AT_ONCE], const uint8_t *from, int inputs,
                              const QuadWeights *weights) {
    Words totals[BYTE_ROWS_AT_ONCE][ROW_PARTS] = {0};
    for (int input = 0; input < inputs; input++)
        for (int row = 0; row < BYTE_ROWS_AT_ONCE; row++)
            for (int i = 0; i < ROW_PARTS; i++)
                totals[row][i] += (Words)weights[input / 4].from[input % 4].part[i] *
                                  (uint16_t)from[row * inputs + input];
    memcpy(sums, totals, sizeof totals);
}

/* Adds `start`, and scales the sums back to activations, from 0 to MAX_BYTE_ACTIVATION. */
DENSE_KERNEL void activate_short(Row *sums, const Row *start) {
    for (int i = 0; i < BLOCK; i++) {
        int value = (sums->at[i] + start->at[i]) >> BYTE_UNIT_BITS;
        value = value < 0 ? 0 : value;
        sums->at[i] = (int16_t)(value > MAX_BYTE_ACTIVATION ? MAX_BYTE_ACTIVATION : value);
    }
}

/* Nothing in `row` is negative. What is above 255 becomes 255. */
DENSE_KERNEL void narrow(ByteRow *bytes, const Row *row) {
    for (int i = 0; i < BLOCK; i++)
        bytes->at[i] = (uint8_t)(row->at[i] > 255 ? 255 : row->at[i]);
}

#endif

/* Divides by 1 << `bits`, to the nearest. */
DENSE_KERNEL void shrink_row(Row *row, int bits) {
    for (int i = 0; i < ROW_PARTS; i++)
        row->part[i] = (row->part[i] + (int16_t)(1 << (bits - 1))) >> bits;
}

#endif
