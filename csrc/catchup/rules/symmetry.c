#include "catchup/rules/symmetry.h"

enum { FEW_STONES = 3 };

Bits apply_symmetry(const Board *board, int symmetry, Bits set) {
    Bits image = 0;
    while (set)
        image |= bit(board->image[symmetry][take_lowest(&set)]);
    return image;
}

unsigned symmetries_of(const Board *board, Bits mine, Bits theirs) {
    unsigned symmetries = 1;
    for (int symmetry = 1; symmetry < SYMMETRIES; symmetry++)
        if (apply_symmetry(board, symmetry, mine) == mine &&
            apply_symmetry(board, symmetry, theirs) == theirs)
            symmetries |= 1u << symmetry;
    return symmetries;
}

Bits images_of(const Board *board, unsigned symmetries, int cell) {
    Bits images = 0;
    for (; symmetries; symmetries &= symmetries - 1)
        images |= bit(board->image[__builtin_ctz(symmetries)][cell]);
    return images;
}

bool is_worth_using_symmetry(const Board *board, Bits mine, Bits theirs) {
    return symmetries_of(board, mine, theirs) != 1 || count(mine | theirs) <= FEW_STONES;
}

Canonical canonical(const Board *board, Bits mine, Bits theirs) {
    Canonical least = {mine, theirs, 0};
    for (int symmetry = 1; symmetry < SYMMETRIES; symmetry++) {
        Bits my_image = apply_symmetry(board, symmetry, mine);
        if (my_image > least.mine)
            continue;
        Bits their_image = apply_symmetry(board, symmetry, theirs);
        if (my_image < least.mine || their_image < least.theirs)
            least = (Canonical){my_image, their_image, symmetry};
    }
    return least;
}
