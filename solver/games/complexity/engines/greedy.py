"""`greedy`: the best reply to an opponent who plays at random."""

from __future__ import annotations

from solver.core.engine import PLAY, Analysis, Control, Focus, Limit
from solver.core.game import Position, Side
from solver.core.kinds import EngineKind

from ..notation import Slot
from ..rules import ComplexityPosition, complexity_position
from .payoffs import PLAIN, Payoffs
from .strategies import SIDES, SamplingEngine, SearchContext, with_moves


def against_random(
    position: ComplexityPosition, payoffs: Payoffs, valued_by: Side = Side.WHITE
) -> list[dict[Slot, float]]:
    """For each side, its own score after one turn with each move, against a random reply."""
    means = position.game.native.mean_scores(position.lists, payoffs.table(position, 1, valued_by))
    return [
        {slot: side.share(score) for slot, score in scores.items()}
        for side, scores in zip(Side, means, strict=True)
    ]


class GreedyEngine(SamplingEngine):
    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        context = SearchContext.of(position, side, limit, control)
        position = complexity_position(position)
        strategies, for_white = [], []
        for each, scores in zip(Side, against_random(position, PLAIN), strict=True):
            most = max(scores.values())
            best = [slot for slot, score in scores.items() if score == most]
            strategies.append(dict.fromkeys(best, 1 / len(best)))
            for_white.append({slot: each.share(score) for slot, score in scores.items()})
        note = "Each move's score is for the next turn alone, against a random opponent."
        analysis = Analysis(
            position,
            self._sample(strategies[SIDES.index(side)], side),
            nodes=1,
            seconds=context.elapsed,
            notes=() if focus == PLAY else (note,),
        )
        return with_moves(analysis, focus, strategies, for_white)


GREEDY = EngineKind(
    "greedy",
    "The best reply, over one turn, to an opponent who plays at random",
    lambda game, spec, threads: GreedyEngine(),
)
