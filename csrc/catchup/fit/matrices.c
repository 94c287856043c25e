#include "catchup/fit/matrices.h"

enum { VECTORS_AT_ONCE = 2, MAX_ROWS = FLOAT_BYTES == 64 ? 8 : 4 };

VECTOR_KERNEL Floats multiply_add(float a, Floats b, Floats sum) {
#if defined(__AVX512F__)
    return _mm512_fmadd_ps(_mm512_set1_ps(a), b, sum);
#elif defined(__FMA__)
    return _mm256_fmadd_ps(_mm256_set1_ps(a), b, sum);
#else
    return a * b + sum;
#endif
}

/* Adds one register-sized tile of a product. `down` and `along` are the strides of `a`. */
VECTOR_KERNEL void add_tile(Matrix to, const float *a, ptrdiff_t down, ptrdiff_t along, Matrix b,
                            int rows, int inner) {
    Floats sums[MAX_ROWS][VECTORS_AT_ONCE];
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < VECTORS_AT_ONCE; i++)
            sums[row][i] = row_of(to, row)[i];
    for (int k = 0; k < inner; k++)
#pragma GCC unroll 8 /* or gcc interleaves the steps of `k`, which is a third slower */
        for (int row = 0; row < rows; row++)
            for (int i = 0; i < VECTORS_AT_ONCE; i++)
                sums[row][i] =
                    multiply_add(a[row * down + k * along], row_of(b, k)[i], sums[row][i]);
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < VECTORS_AT_ONCE; i++)
            row_of(to, row)[i] = sums[row][i];
}

VECTOR_KERNEL void add_tiles(Matrix to, const float *a, ptrdiff_t down, ptrdiff_t along, Matrix b,
                             int rows, int inner, int columns) {
    for (int column = 0; column < columns; column += VECTORS_AT_ONCE * FLOATS) {
        int row = 0;
#pragma GCC unroll 4
        for (int at_once = MAX_ROWS; at_once; at_once /= 2)
            for (; row + at_once <= rows; row += at_once)
                add_tile(submatrix(to, row, column), a + row * down, down, along,
                         submatrix(b, 0, column), at_once, inner);
    }
}

void add_product(Matrix to, Matrix a, Matrix b, int rows, int inner, int columns) {
    add_tiles(to, a.at, a.stride, 1, b, rows, inner, columns);
}

void add_transposed_product(Matrix to, Matrix a, Matrix b, int rows, int inner, int columns) {
    enum { IN_CACHE = 64 };
    for (int k = 0; k < inner; k += IN_CACHE)
        add_tiles(to, submatrix(a, k, 0).at, 1, a.stride, submatrix(b, k, 0), rows,
                  inner - k < IN_CACHE ? inner - k : IN_CACHE, columns);
}
