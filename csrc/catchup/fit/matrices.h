/* The fit's arithmetic, in floats. Builds may round differently here. */
#ifndef CATCHUP_FIT_MATRICES_H
#define CATCHUP_FIT_MATRICES_H

#include <stddef.h>

#include "catchup/nn/layout.h"

#if defined(__AVX512F__)
enum { FLOAT_BYTES = 64 };
#else
enum { FLOAT_BYTES = VECTOR_BYTES };
#endif

enum { FLOATS = FLOAT_BYTES / sizeof(float) };

typedef float Floats __attribute__((vector_size(FLOAT_BYTES), aligned(4), may_alias));
typedef int32_t FloatMarks __attribute__((vector_size(FLOAT_BYTES)));

/* Rows of floats, each `stride` after the last. */
typedef struct {
    float *at;
    int stride;
} Matrix;

VECTOR_KERNEL Floats *row_of(Matrix matrix, int row) {
    return (Floats *)(matrix.at + (ptrdiff_t)row * matrix.stride);
}

VECTOR_KERNEL Matrix submatrix(Matrix matrix, int row, int column) {
    return (Matrix){(float *)row_of(matrix, row) + column, matrix.stride};
}

VECTOR_KERNEL Floats masked(FloatMarks marks, Floats values) {
    return (Floats)(marks & (FloatMarks)values);
}

VECTOR_KERNEL Floats max_floats(Floats a, Floats b) {
#if defined(__AVX512F__)
    return _mm512_max_ps(a, b);
#elif defined(__AVX2__)
    return _mm256_max_ps(a, b);
#else
    return masked(a > b, a) + masked(a <= b, b);
#endif
}

VECTOR_KERNEL Floats clamped(Floats values, float low, float high) {
    return -max_floats(-max_floats(values, low + (Floats){0}), -high + (Floats){0});
}

/* `to` += `a` times `b`, where `a` is `rows` by `inner`, and `columns` is a multiple of BLOCK. */
void add_product(Matrix to, Matrix a, Matrix b, int rows, int inner, int columns);

/* `to` += the transpose of `a` times `b`, where `a` is `inner` by `rows`. */
void add_transposed_product(Matrix to, Matrix a, Matrix b, int rows, int inner, int columns);

#endif
