"""Complexity for people who review or play it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from solver.core.engine import Analysis
from solver.core.game import Game, Move, Position, Side, Winner
from solver.core.renderer import Backdrop, Comparison, View, percent
from solver.io.terminal import counted

from ..notation import ORDERS
from ..rules import Complexity, ComplexityPosition, complexity_position
from . import report
from . import svg as picture
from .text import draw_lists, draw_replay


class ComplexityRenderer:
    levels: Sequence[str] = (
        "random",
        "mcts:nodes=15",
        "greedy",
        "regret:horizon=1,time=1",
        "regret:horizon=2,time=1",
        "auto:time=0.05",
        "auto:time=0.5",
        "auto:time=3",
    )
    joiner = "@"
    legend: Sequence[str] = (
        "A dashed track shows where a tank came from in this step, and a cross that it was hit.",
        "Risk replays a move against the reply that punishes it, and Better the engine's move.",
        "A move is judged against the opponent's strategy, not against the move that was made.",
    )

    as_json = staticmethod(report.as_json)
    as_rows = staticmethod(report.as_rows)
    as_text = staticmethod(report.as_text)

    def shown_by_turns(self, turns: Sequence[str]) -> dict[str, int]:
        return {}

    def facts(self, position: Position) -> dict[str, str]:
        position = complexity_position(position)
        lists = {
            f"{side.label}'s list": " ".join(ORDERS[order] for order in position.orders(side))
            for side in Side
        }
        tanks = "White {}, Black {}".format(*position.tanks_left)
        return {label: orders or "empty" for label, orders in lists.items()} | {"Tanks left": tanks}

    def position_text(self, position: Position, colour: bool) -> list[str]:
        position = complexity_position(position)
        return [*draw_replay(position, colour), "", *draw_lists(position, colour)]

    def task(self, position: Position, side: Side) -> str:
        last = complexity_position(position).turn + 1
        places = f"a place from 1 to {last}" if last > 1 else "place 1"
        example = "1U" if side is Side.WHITE else "1D"
        return f"insert an order (tank 1 or 2; U, D, L or R) at {places}, like {example}@{last}"

    def reasons(self, comparison: Comparison) -> list[str]:
        return list(_reasons(comparison)) if comparison.replies else []

    def backdrop(self, game: Game) -> Backdrop:
        assert isinstance(game, Complexity)
        return picture.backdrop(game)

    def views(self, position: Position, comparisons: Sequence[Comparison]) -> list[View]:
        views = [View("Replay", picture.scenes(complexity_position(position)))]
        for each in comparisons:
            if each.differs and each.replies:
                reply = _telling_reply(each)
                for label, move in (("Risk", each.played.move), ("Better", each.best.move)):
                    after = _after(each, move, reply)
                    if after.history != position.history:
                        views.append(View(f"{label}: {after.history[-1]}", picture.scenes(after)))
        return views

    def as_svg(self, analysis: Analysis) -> str:
        return picture.draw_analysis(analysis, self.facts(analysis.position))


def _after(comparison: Comparison, move: Move, reply: Move) -> ComplexityPosition:
    side = comparison.side
    return complexity_position(comparison.analysis.position.after({side: move, side.other: reply}))


def _tanks(position: ComplexityPosition, side: Side) -> tuple[int, int]:
    """The side's own and the opponent's."""
    white, black = position.tanks_left
    return (white, black) if side is Side.WHITE else (black, white)


def _telling_reply(comparison: Comparison) -> Move:
    """The opponent's move against which the two moves' replays differ most, or the likeliest."""

    def worth(move: Move, reply: Move) -> float:
        position = _after(comparison, move, reply)
        if position.winner:
            return comparison.side.share(position.winner.score)
        mine, theirs = _tanks(position, comparison.side)
        return 0.5 + 0.1 * (mine - theirs)

    def weight(reply: Move) -> float:
        difference = worth(comparison.best.move, reply) - worth(comparison.played.move, reply)
        return comparison.replies[reply] * (difference + 0.01)

    return max(comparison.replies, key=weight)


def _reasons(comparison: Comparison) -> Iterator[str]:
    side, reply = comparison.side, _telling_reply(comparison)
    played, best = (
        _outcome(_after(comparison, each.move, reply), side)
        for each in (comparison.played, comparison.best)
    )
    odds = comparison.replies[reply]
    often = f" (the engine's choice {percent(odds)} of the time)" if odds < 0.995 else ""
    against = f"Against {side.other.label}'s {reply}{often}"
    if played != best:
        yield f"{against} it {played}, where {comparison.best.move} {best}."
    else:
        yield f"{against} it {played}, as {comparison.best.move} does; the cost comes later."


def _outcome(position: ComplexityPosition, side: Side) -> str:
    if position.winner is None:
        mine, theirs = _tanks(position, side)
        return f"ends the replay with {counted(mine, 'tank')} to {theirs}"
    if position.winner is Winner.DRAW:
        return f"draws ({position.ending})"
    verb = "wins" if position.winner is Winner.of(side) else "loses"
    return f"{verb} at once, in step {len(position.replay())}"
