/* The tree search's constants. engines/params.py gives their meanings, defaults and ranges. */
#ifndef CATCHUP_MCTS_PARAMS_H
#define CATCHUP_MCTS_PARAMS_H

typedef struct {
    float rave_exploration, rave_equivalence, rave_guess_weight, end_turn_guess;
    float exploration, exploration_growth, mid_turn_exploration, variance_scaling;
    float fpu_reduction, fpu_by_tried, policy_sharpness, broad_exploration, broad_prior;
    float concentration, uncertainty_weighting, batch_share;
    float margin_weight, decided_margin_weight, confidence, proof_empties;
} SearchParams;

#endif
