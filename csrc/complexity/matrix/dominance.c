#include "complexity/matrix/dominance.h"

#include <stdlib.h>

typedef struct {
    double total;
    int move;
} Ranked;

static void gather(const Matrix *matrix, Core *core, int side) {
    float *gain = core->gains[side];
    int own_stride = side == WHITE ? matrix->moves[BLACK] : 1;
    int other_stride = side == WHITE ? 1 : matrix->moves[BLACK];
    float sign = side == WHITE ? 1 : -1;
    for (int own = 0; own < core->moves[side]; own++) {
        const float *payoffs = matrix->payoffs + core->original[side][own] * own_stride;
        for (int other = 0; other < core->moves[!side]; other++)
            *gain++ = sign * payoffs[core->original[!side][other] * other_stride];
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
static bool drop_dominated(Core *core, int side, Ranked *ranked) {
    int count = core->moves[side], length = core->moves[!side], kept = 0;
    for (int move = 0; move < count; move++) {
        ranked[move] = (Ranked){0, move};
        for (int other = 0; other < length; other++)
            ranked[move].total += core_row(core, side, move)[other];
    }
    qsort(ranked, (size_t)count, sizeof *ranked, higher_total_first);
    for (int next = 0; next < count; next++) {
        const float *row = core_row(core, side, ranked[next].move);
        int better = 0;
        while (better < kept &&
               !never_worse(core_row(core, side, ranked[better].move), row, length))
            better++;
        if (better == kept)
            ranked[kept++] = ranked[next];
    }
    for (int index = 0; index < kept; index++)
        ranked[index].move = core->original[side][ranked[index].move];
    for (int index = 0; index < kept; index++)
        core->original[side][index] = ranked[index].move;
    core->moves[side] = kept;
    return kept < count;
}

bool core_of(const Matrix *matrix, Core *core) {
    size_t rows = (size_t)matrix->moves[WHITE], columns = (size_t)matrix->moves[BLACK];
    Ranked *ranked = malloc((rows + columns) * sizeof *ranked);
    bool allocated = ranked;
    for (int side = WHITE; side <= BLACK; side++) {
        core->moves[side] = matrix->moves[side];
        core->original[side] = malloc((size_t)matrix->moves[side] * sizeof(int));
        core->gains[side] = malloc(rows * columns * sizeof(float));
        allocated = allocated && core->original[side] && core->gains[side];
        for (int move = 0; allocated && move < core->moves[side]; move++)
            core->original[side][move] = move;
    }
    for (int side = WHITE, idle_passes = 0; allocated && idle_passes < 2; side = !side) {
        gather(matrix, core, side);
        idle_passes = drop_dominated(core, side, ranked) ? 0 : idle_passes + 1;
    }
    for (int side = WHITE; allocated && side <= BLACK; side++)
        gather(matrix, core, side);
    free(ranked);
    return allocated;
}

void core_free(Core *core) {
    for (int side = WHITE; side <= BLACK; side++) {
        free(core->original[side]);
        free(core->gains[side]);
    }
}
