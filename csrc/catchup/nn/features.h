/* What the network is told of each empty cell, each group and the whole position. A feature is a
 * byte, in which ONE stands for 1. A signed one has ONE added, and a number of cells is multiplied
 * by the atlas's `per_cell`. A model holds only for the features that it was trained on, so these
 * are part of its format. */
#ifndef CATCHUP_NN_FEATURES_H
#define CATCHUP_NN_FEATURES_H

enum { FEATURES = 32, ONE = 64 };

/* What a side could hold together if it got the cells that link two of its groups, or all cells
 * beside its stones, or all empty cells: its stones there, and for the last also all cells. */
enum { BY_LINKS, BY_LIBERTIES, BY_ANY_CELL, ROOM, PROSPECTS };

/* An empty cell has these for a stone of the mover, and again for one of the opponent. */
enum {
    JOINED = PROSPECTS,
    GAINED, /* the stones joined, but for the largest group of them */
    GROUPS_TOUCHED,
    GROWS,
    GIVES_BONUS,
    OVER_RIVAL,
    WHEN_CUT, /* like BY_ANY_CELL and ROOM, once the rival has got the cells that link its groups */
    ROOM_WHEN_CUT,
    NEAR_LARGEST,    /* the fewer stones join it to the largest group, the higher */
    CLUSTERS_JOINED, /* groups that share two liberties are in one cluster */
    CLUSTERS_GAINED,
    PLACE, /* the mover's is from the centre, and the opponent's from the edge */
    PER_SIDE,
};

enum {
    STONES = PROSPECTS,
    FEW_STONES,
    UNDER_OWN_BEST,
    OVER_THEIR_BEST,
    IS_LARGEST,
    LIBERTIES,
    FEW_LIBERTIES,
    LINKS,
    FRIENDS_BY_ONE_CELL,
    FRIENDS_BY_TWO_CELLS,
    FRIENDS_BY_THREE_CELLS,
    GROUP_WHEN_CUT,
    GROUP_ROOM_WHEN_CUT,
    GROUP_NEAR_LARGEST,
    CLUSTER,
    RIVAL_LINKS,
    OWN_LIBERTIES, /* that the rival does not touch */
};

/* The position has the best prospects and the score of each side, and then these. */
enum { SCORE = PROSPECTS, OVERALL_PER_SIDE };
enum {
    ONE_LEFT = 2 * OVERALL_PER_SIDE,
    THREE_LEFT,
    HAS_PLACED,
    HAS_GROWN,
    BONUS_GIVEN,
    CLASSIC,
    LEAD,
    EMPTIES,
    FEW_EMPTIES,
    BOARD_SIZE,
    MARGIN,
    MARGIN_SIGN,
    MORE_STONES,
    MARGIN_BY_LINKS,
    /* Each of these is the mover's, and the next the opponent's. */
    BEST_WHEN_CUT,
    BEST_ROOM_WHEN_CUT = BEST_WHEN_CUT + 2,
    BEST_CLUSTER = BEST_ROOM_WHEN_CUT + 2,
    SECOND_GROUP = BEST_CLUSTER + 2,
};

#endif
