/* One state of a game, for its mover, with what the network should say of it. */
#ifndef CATCHUP_NN_SAMPLE_H
#define CATCHUP_NN_SAMPLE_H

#include <stdint.h>

enum { SAMPLE_MOVES = 128, SAMPLE_END_TURN = SAMPLE_MOVES - 1 };

/* Training folders store these bytes, in any build. */
typedef struct {
    uint64_t stones[2][2];        /* the mover's and the opponent's, low word first */
    uint64_t final_largest[2][2]; /* their largest groups when the board was full */
    float value;                  /* exact, or from this search and those that followed */
    float policy_weight;          /* how much `policy` is to be trusted, up to 1 */
    uint8_t size, rules, left, placed, grew, exact, won, unused;
    uint8_t policy[SAMPLE_MOVES]; /* by move, the best having 255 */
} Sample;

#endif
