/* Root noise for self-play, and the policy target that a search's visits give. */
#ifndef CATCHUP_MCTS_POLICY_TARGET_H
#define CATCHUP_MCTS_POLICY_TARGET_H

#include "catchup/mcts/tree.h"
#include "catchup/nn/sample.h"

/* Lifts a few of a guided root's priors, so that the model can find out that it underrates them.
 * Writes what each was raised by. */
void add_root_noise(Tree *tree, Node *root, float noise[SLOTS]);

/* Writes the visits that each open move would have had without that noise, and returns the best. */
int visits_without_noise(const Tree *tree, const Node *root, const float noise[SLOTS],
                         float visits[SLOTS]);

/* Turns the root's `visits` into a target. The stones of a turn can come in any order, so the later
 * ones of a good turn get credit too, and so do the mirror images of each. */
void write_policy_target(const Tree *tree, const State *root, const float visits[SLOTS],
                         uint8_t policy[SAMPLE_MOVES]);

#endif
