/* The tree search's constants. engines/params.py gives their meanings, defaults and ranges. */
#ifndef CATCHUP_MCTS_PARAMS_H
#define CATCHUP_MCTS_PARAMS_H

typedef struct {
    float rave_exploration, rave_equivalence, rave_guess_weight, end_turn_guess;
    float exploration, fpu_reduction, broad_exploration, broad_prior;
} SearchParams;

#endif
