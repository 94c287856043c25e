"""The constants of the searches. Those of params.h were tuned in matches.

Tried, with no gain: refreshing a turn's values from the other orders of its stones, more
exploration at the root or where the model is unsure, correcting priors from the search's results,
correcting values by the errors that it met in like positions (KataGo's subtree value bias), a least
prior, a final contest of the best turns, a cheaper network for lopsided nodes, and counting on the
opponent's mistakes. Proving more eagerly loses games: where a proof is in reach, the model is
hardly ever wrong. A fixed share of the visits for exploring did not win at 60,000 nodes.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from solver.core.tuning import parameter, tuned

_LINES = (
    parameter("step_growth", 0.25, 0.01, 10, "A step of the search, in the nodes spent so far"),
    parameter("line_share", 0.08, 0, 0.15, "The share of the visits for each line that is shown"),
    parameter("best_line_share", 0.2, 0, 0.3, "And for the best of them"),
    parameter("nodes_when_lost", 50_000, 0, 1e9, "The most for finding the best losing turn"),
    parameter("nodes_after_proof", 3000, 1, 1e6, "For margins, and again for other turns' proofs"),
    parameter("nodes_after_proof_in_play", 300, 1, 1e6, "The same where only a move is wanted"),
    parameter("nodes_for_shown_proofs", 30_000, 1, 1e9, "For those proofs, with several lines"),
    parameter("share_after_proof", 0.1, 0, 10, "Those proofs get this share of the root's too"),
)
PROOF_SHARE = (
    parameter("nodes_before_proving", 128, 1, 1e9, "The tree's nodes before any proof is tried"),
    parameter("proof_cost_at_20", 8000, 1, 1e9, "A typical proof's positions, at 20 empty cells"),
    parameter("proof_cost_growth", 1.85, 1, 4, "Its factor for each further empty cell"),
    parameter("proof_eagerness", 30, 0, 1e6, "The proof's share once the tree has had that much"),
    parameter("min_proof_share", 0.02, 0, 100, "The least work for a proof, in that of the tree"),
    parameter("max_proof_share", 15, 0, 1000, "And the most"),
    parameter("doubt_delays_proof", 300, 0, 1e4, "How much nearer a doubtful proof must be"),
    parameter("doubt_slows_proof", 30, 0, 1e4, "How much smaller its share stays"),
    parameter("hopeless_empties", 40, 0, 128, "With this many empty cells no proof is tried"),
    parameter("hopeless_doubt", 0.035, 0, 1, "Unless the underdog's mean is below this"),
)
RAVE = (
    *_LINES,
    parameter("rave_exploration", 0.1, 0, 10, "The weight of the priors"),
    parameter("rave_equivalence", 250, 1, 1e6, "Visits at which they weigh as much as RAVE"),
    parameter("rave_guess_weight", 12, 1, 1e4, "Of a new node's first guess, in RAVE visits"),
    parameter("end_turn_guess", 0.2, 0, 1, "The first guess for ending a turn early"),
)
GUIDED = (
    *_LINES,
    parameter("exploration", 0.48, 0.01, 10, "The weight of the priors"),
    parameter("exploration_growth", 0.02, 0, 1, "It grows by this times the visits' 4th root"),
    parameter("mid_turn_exploration", 0.8, 0.1, 10, "A factor on it for a turn's later stones"),
    parameter("variance_scaling", 0.75, 0, 0.95, "How much it shrinks as the game gets decided"),
    parameter(
        "fpu_reduction", 0.05, -0.2, 1, "An untried move is taken as this far below its node"
    ),
    parameter("fpu_by_tried", 0.08, 0, 1, "And this much more, once all the likely ones are tried"),
    parameter("policy_sharpness", 0.5, 0.1, 4, "The power to which priors are raised"),
    parameter("broad_exploration", 3, 0.1, 10, "A factor on exploration in a broad first turn"),
    parameter("broad_prior", 0.02, 0, 1, "What a broad search adds to each prior there"),
    parameter("concentration", 0.1, 0, 100, "How much more a much-visited move weighs in a mean"),
    parameter("uncertainty_weighting", 0.44, 0, 0.9, "How much less an unsure evaluation counts"),
    parameter("margin_weight", 0.001, 0, 0.02, "What a point of margin is worth, in wins"),
    parameter("decided_margin_weight", 0.02, 0, 0.05, "And this much more in a decided game"),
    parameter("batch_share", 0.06, 0, 1, "A move gets this share of its visits again at a time"),
    parameter("confidence", 0.6, 0.01, 10, "How far a turn with few visits is held back"),
    parameter("proof_empties", 3, 0, 30, "A new node is tried exactly with this many, plus 4"),
)


def search_params(values: Mapping[str, Any] | None = None) -> dict[str, float]:
    """The defaults, under the values of a spec."""
    return tuned(RAVE + GUIDED + PROOF_SHARE, values or {})
