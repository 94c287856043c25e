#include "complexity/matrix/dominance.h"

#include <stdlib.h>

typedef struct {
    double total;
    int move;
} Ranked;

static void copy_gains(const Matrix *matrix, ReducedGame *reduced, int side) {
    float *gain = reduced->gains[side];
    int own_stride = side == WHITE ? matrix->moves[BLACK] : 1;
    int other_stride = side == WHITE ? 1 : matrix->moves[BLACK];
    float sign = side == WHITE ? 1 : -1;
    for (int own = 0; own < reduced->moves[side]; own++) {
        const float *payoffs = matrix->payoffs + reduced->original[side][own] * own_stride;
        for (int other = 0; other < reduced->moves[!side]; other++)
            *gain++ = sign * payoffs[reduced->original[!side][other] * other_stride];
    }
}

static bool never_worse(const float *one, const float *other, int length) {
    enum { CHUNK = 32 };
    for (int first = 0; first < length; first += CHUNK) {
        int end = first + CHUNK < length ? first + CHUNK : length, worse = 0;
        for (int index = first; index < end; index++)
            worse |= one[index] < other[index];
        if (worse)
            return false;
    }
    return true;
}

static int higher_total_first(const void *left, const void *right) {
    const Ranked *one = left, *other = right;
    if (one->total != other->total)
        return one->total > other->total ? -1 : 1;
    return one->move - other->move;
}

/* Only a move with as high a total can dominate another, so in that order one pass finds all. */
static bool drop_dominated(ReducedGame *reduced, int side, Ranked *ranked) {
    int count = reduced->moves[side], length = reduced->moves[!side], kept = 0;
    for (int move = 0; move < count; move++) {
        ranked[move] = (Ranked){0, move};
        for (int other = 0; other < length; other++)
            ranked[move].total += reduced_row(reduced, side, move)[other];
    }
    qsort(ranked, (size_t)count, sizeof *ranked, higher_total_first);
    for (int next = 0; next < count; next++) {
        const float *row = reduced_row(reduced, side, ranked[next].move);
        int better = 0;
        while (better < kept &&
               !never_worse(reduced_row(reduced, side, ranked[better].move), row, length))
            better++;
        if (better == kept)
            ranked[kept++] = ranked[next];
    }
    for (int index = 0; index < kept; index++)
        ranked[index].move = reduced->original[side][ranked[index].move];
    for (int index = 0; index < kept; index++)
        reduced->original[side][index] = ranked[index].move;
    reduced->moves[side] = kept;
    return kept < count;
}

bool reduce_game(const Matrix *matrix, ReducedGame *reduced) {
    size_t rows = (size_t)matrix->moves[WHITE], columns = (size_t)matrix->moves[BLACK];
    Ranked *ranked = malloc((rows + columns) * sizeof *ranked);
    bool allocated = ranked;
    for (int side = WHITE; side <= BLACK; side++) {
        reduced->moves[side] = matrix->moves[side];
        reduced->original[side] = malloc((size_t)matrix->moves[side] * sizeof(int));
        reduced->gains[side] = malloc(rows * columns * sizeof(float));
        allocated = allocated && reduced->original[side] && reduced->gains[side];
        for (int move = 0; allocated && move < reduced->moves[side]; move++)
            reduced->original[side][move] = move;
    }
    for (int side = WHITE, idle_passes = 0; allocated && idle_passes < 2; side = !side) {
        copy_gains(matrix, reduced, side);
        idle_passes = drop_dominated(reduced, side, ranked) ? 0 : idle_passes + 1;
    }
    for (int side = WHITE; allocated && side <= BLACK; side++)
        copy_gains(matrix, reduced, side);
    free(ranked);
    return allocated;
}

void reduced_free(ReducedGame *reduced) {
    for (int side = WHITE; side <= BLACK; side++) {
        free(reduced->original[side]);
        free(reduced->gains[side]);
    }
}
