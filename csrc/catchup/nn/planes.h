/* A plane holds one feature of every cell, so a feature is worked out for all of them at once. */
#ifndef CATCHUP_NN_PLANES_H
#define CATCHUP_NN_PLANES_H

#include "catchup/nn/features.h"
#include "catchup/rules/labels.h"

#define VECTOR_KERNEL static inline __attribute__((always_inline))

typedef uint8_t Octets __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t OctetPairs __attribute__((vector_size(VECTOR_BYTES)));

typedef union {
    uint8_t at[SLOTS];
    Octets vector[VECTORS];
} Plane;

/* Expands `cells` into a byte of all ones for each, in vector number `vector` of a plane. */
VECTOR_KERNEL Octets byte_mask_of(Bits cells, int vector) {
#if defined(__AVX512BW__)
    return (Octets)_mm256_movm_epi8((uint32_t)(cells >> VECTOR_BYTES * vector));
#elif defined(NEON_KERNELS)
    /* All vectors of a word spread it from one register, which the compiler loads once. */
    uint64_t word = (uint64_t)(cells >> 64 * (vector / 4));
    uint8x16_t byte_of_cell = vcombine_u8(vdup_n_u8(vector % 4 * 2), vdup_n_u8(vector % 4 * 2 + 1));
    return vtstq_u8(vqtbl1q_u8(vreinterpretq_u8_u64(vdupq_n_u64(word)), byte_of_cell),
                    vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201)));
#else
    uint32_t part = (uint32_t)(cells >> VECTOR_BYTES * vector);
    typedef uint64_t Eights __attribute__((vector_size(VECTOR_BYTES)));
    const uint64_t each_byte = 0x0101010101010101;
#ifdef __AVX2__
    Octets copies =
        (Octets)_mm256_shuffle_epi8(_mm256_set1_epi32((int)part),
                                    (__m256i)(Eights){0, each_byte, 2 * each_byte, 3 * each_byte});
#else
    Octets copies = (Octets)(Eights){(part & 255) * each_byte, (part >> 8 & 255) * each_byte};
#endif
    Octets own_bit = (Octets)((Eights){0} + 0x8040201008040201);
    return (Octets)((copies & own_bit) == own_bit);
#endif
}

VECTOR_KERNEL Octets max_octets(Octets a, Octets b) {
#ifdef __AVX2__
    return (Octets)_mm256_max_epu8((__m256i)a, (__m256i)b);
#elif defined(NEON_KERNELS)
    return vmaxq_u8(a, b);
#else
    return a ^ ((a ^ b) & (Octets)(b > a));
#endif
}

/* Sums above 255 become 255. */
VECTOR_KERNEL Octets saturating_add(Octets a, Octets b) {
#ifdef __AVX2__
    return (Octets)_mm256_adds_epu8((__m256i)a, (__m256i)b);
#elif defined(NEON_KERNELS)
    return vqaddq_u8(a, b);
#else
    return (a + b) | (Octets)(a + b < a);
#endif
}

/* No product may be above 255. */
VECTOR_KERNEL Octets multiply_octets(Octets octets, int factor) {
    return (Octets)((OctetPairs)octets * (uint16_t)factor);
}

VECTOR_KERNEL void add_at(Plane *plane, Bits cells, int value) {
    for (int i = 0; i < VECTORS; i++)
        plane->vector[i] += byte_mask_of(cells, i) & (uint8_t)value;
}

VECTOR_KERNEL void max_at(Plane *plane, Bits cells, int value) {
    for (int i = 0; i < VECTORS; i++)
        plane->vector[i] = max_octets(plane->vector[i], byte_mask_of(cells, i) & (uint8_t)value);
}

/* Writes each cell's features to `rows[row_of[cell]]`. */
VECTOR_KERNEL void planes_to_rows(const Plane planes[FEATURES], const uint8_t row_of[SLOTS],
                                  uint8_t rows[][FEATURES]) {
#ifdef __AVX2__
    /* Four perfect shuffles transpose a square of 16 bytes a side, here two at a time. */
    for (int first = 0; first < SLOTS; first += 16) {
        __m256i lines[2][16];
        for (int i = 0; i < 16; i++)
            lines[0][i] = _mm256_loadu2_m128i((const __m128i *)&planes[16 + i].at[first],
                                              (const __m128i *)&planes[i].at[first]);
#pragma GCC unroll 4
        for (int pass = 0; pass < 4; pass++)
            for (int i = 0; i < 8; i++) {
                __m256i a = lines[pass & 1][i], b = lines[pass & 1][8 + i];
                lines[~pass & 1][2 * i] = _mm256_unpacklo_epi8(a, b);
                lines[~pass & 1][2 * i + 1] = _mm256_unpackhi_epi8(a, b);
            }
        for (int i = 0; i < 16; i++)
            _mm256_storeu_si256((__m256i *)rows[row_of[first + i]], lines[0][i]);
    }
#elif defined(NEON_KERNELS)
    /* Four perfect shuffles transpose a square of 16 bytes a side. */
    for (int first = 0; first < SLOTS; first += 16)
        for (int half = 0; half < FEATURES; half += 16) {
            uint8x16_t lines[2][16];
#pragma GCC unroll 16
            for (int i = 0; i < 16; i++)
                lines[0][i] = planes[half + i].vector[first / 16];
#pragma GCC unroll 32
            for (int step = 0; step < 32; step++) {
                int pass = step / 8, i = step % 8;
                uint8x16_t a = lines[pass & 1][i], b = lines[pass & 1][8 + i];
                lines[~pass & 1][2 * i] = vzip1q_u8(a, b);
                lines[~pass & 1][2 * i + 1] = vzip2q_u8(a, b);
            }
#pragma GCC unroll 16
            for (int i = 0; i < 16; i++)
                vst1q_u8(&rows[row_of[first + i]][half], lines[0][i]);
        }
#else
    for (int cell = 0; cell < SLOTS; cell++)
        for (int feature = 0; feature < FEATURES && row_of[cell] != NO_CELL; feature++)
            rows[row_of[cell]][feature] = planes[feature].at[cell];
#endif
}

#endif
