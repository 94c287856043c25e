#include "catchup/rules/symmetry.h"

enum { FEW_STONES = 3 };

Bits mirrored(const Board *board, int symmetry, Bits set) {
    Bits image = 0;
    while (set)
        image |= bit(board->image[symmetry][take_lowest(&set)]);
    return image;
}

bool meets_own_images(const Board *board, Bits mine, Bits theirs) {
    for (int symmetry = 1; symmetry < SYMMETRIES; symmetry++)
        if (mirrored(board, symmetry, mine) == mine && mirrored(board, symmetry, theirs) == theirs)
            return true;
    return count(mine | theirs) <= FEW_STONES;
}

Canonical canonical(const Board *board, Bits mine, Bits theirs) {
    Canonical least = {mine, theirs, 0};
    for (int symmetry = 1; symmetry < SYMMETRIES; symmetry++) {
        Bits my_image = mirrored(board, symmetry, mine);
        if (my_image > least.mine)
            continue;
        Bits their_image = mirrored(board, symmetry, theirs);
        if (my_image < least.mine || their_image < least.theirs)
            least = (Canonical){my_image, their_image, symmetry};
    }
    return least;
}
