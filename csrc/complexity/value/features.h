/* What the value network sees of a position. Replays give nearly all of it. */
#ifndef COMPLEXITY_VALUE_FEATURES_H
#define COMPLEXITY_VALUE_FEATURES_H

#include "complexity/search/last_turn.h"

enum { PHASES = 6, SHIFTS = 5 };

/* Up to this window a game is about where the tanks stand, and needs a model of its own. */
enum { NARROW_WINDOW = 12 };

/* Cells and ways are as seen from the tank's own corner, so the board's symmetries only exchange
 * whole tanks. They are left at zero on a board that the network has not learned. */
typedef struct {
    float lost, lost_early; /* in the present replay; under a narrow window, early is for good */
    /* In each phase of its side's list, played on a board without enemies. Under a narrow window,
     * the last two phases are the tank before the open steps and after them. */
    float ways[PHASES][WAYS], cells[PHASES][CELLS];
} TankFeatures;

typedef struct {
    /* The equilibrium of the next turn: the side's value less a half, its chance to win at once,
     * how widely it mixes, its mean move's value, and the share of replies that its mix kills. */
    float lead, wins, mixing, mean_lead, threat;
    /* Its insertions, when the opponent only pauses before or after its own list. */
    float killing, fatal, drawing, tanks_lost, tanks_hit, best_result;
    /* Its list on a board without enemies: how often it aims at where the enemy's own list is,
     * up to two steps sooner or later, and what share of its orders move a tank. */
    float hits[SHIFTS], early_hits[SHIFTS], coverage, moving;
} SideFeatures;

typedef struct {
    float shortness, length, near_limit, pivot, no_follow, no_head_on, no_mutual, other_board;
} SharedFeatures;

enum {
    TANK_FEATURES = sizeof(TankFeatures) / sizeof(float),
    SIDE_FEATURES = sizeof(SideFeatures) / sizeof(float),
    SHARED_FEATURES = sizeof(SharedFeatures) / sizeof(float),
    FEATURES = TANKS * TANK_FEATURES + 2 * SIDE_FEATURES + SHARED_FEATURES
};

typedef union {
    struct {
        TankFeatures tanks[TANKS];
        SideFeatures sides[2];
        SharedFeatures shared;
    };
    float all[FEATURES];
} Features;

/* White's rough payoff for each outcome: the cheap form of the value, for the last turn seen. */
static const OutcomeLabels ROUGH_PAYOFFS = {{64, 0, 0, 128, 64, 58, 128, 70, 64}};

/* Describes an open position, with `turn` as room to work in. Returns bounds on the value of its
 * next turn under ROUGH_PAYOFFS; before the game's last turn they are the position's value. */
Bounds find_features(LastTurn *turn, const Rules *rules, bool knows_board, const Lists *lists,
                     Features *features);

#endif
